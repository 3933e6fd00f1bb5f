"""Lines and pages drawn from fonts."""
