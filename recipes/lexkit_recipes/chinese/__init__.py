"""The Chinese recipe."""
