"""Entities and search, with the papers' metrics."""
