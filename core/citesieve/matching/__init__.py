"""Finding duplicate records."""
