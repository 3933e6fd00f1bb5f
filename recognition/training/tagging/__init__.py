"""Training taggers: the one trainer, the shipped tagger's recipe, and a collection's lessons."""
