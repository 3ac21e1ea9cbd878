"""Reviewing possible duplicates and undoing merges."""
