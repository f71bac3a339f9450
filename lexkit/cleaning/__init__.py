"""Making plain definitions of the cells and articles of a user's dictionary."""
