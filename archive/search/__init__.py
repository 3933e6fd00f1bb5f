"""Finding records by what they say, and words by how they look."""
