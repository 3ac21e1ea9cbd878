"""The page that opens a project."""
