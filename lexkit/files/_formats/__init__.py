"""One reader for each format. Each gives the `Row`s of a file."""
