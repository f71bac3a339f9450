"""Counts, keyness and concordance lines of the labels in token tables."""
