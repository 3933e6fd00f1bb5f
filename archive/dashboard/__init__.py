"""What the archivist is shown of a collection: figures, and plots of them."""
