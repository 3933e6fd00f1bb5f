"""Scans in, text and records out. A plain library: it never imports Django."""
