"""Backups, checksums and the bin."""
