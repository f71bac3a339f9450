"""What a dataset holds, as text and HTML."""
