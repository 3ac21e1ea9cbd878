"""Long work, kept off the window's thread."""
