"""Collections, their record templates, and how far they have got."""
