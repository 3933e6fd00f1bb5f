"""Making the shipped models, and teaching them a new hand."""
