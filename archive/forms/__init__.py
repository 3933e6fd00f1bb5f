"""Checking what browsers send."""
