"""Running text: from a page of words to its acts, and from their tags to records."""
