"""Segmenting words into morphemes."""
