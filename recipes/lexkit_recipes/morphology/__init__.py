"""Cutting words into morphemes."""
