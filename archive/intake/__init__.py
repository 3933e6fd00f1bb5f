"""Files in, pages out."""
