"""Datasets: their schemas and cards, and reading, writing, checking and exporting them."""
