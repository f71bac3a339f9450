"""The English recipe."""
