"""What the public is shown, and what is kept from it."""
