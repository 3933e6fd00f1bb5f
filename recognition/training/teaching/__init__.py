"""Teaching a model one collection's hand: from an index, from transcripts, or with no labels."""
