"""Existing work in: transcriptions and indexes."""
