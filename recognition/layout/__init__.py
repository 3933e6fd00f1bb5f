"""First stage: where the lines and the ruling are."""
