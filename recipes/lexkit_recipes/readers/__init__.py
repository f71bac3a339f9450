"""One module for each resource: a path in, a table out. A reader knows nothing of options or caches."""
