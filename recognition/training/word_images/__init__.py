"""The recipe for the head that embeds word images, and for the tagger that reads them."""
