"""Error rates against a known truth."""
