"""`make bench-review`: simulated volunteers finish collections through the real services."""
