"""Adding a dataset's labels to a user's own files."""
