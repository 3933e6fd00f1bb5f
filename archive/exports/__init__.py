"""The index, in forms that other programs read."""
