"""Dialogs for a review's questions, criteria, keywords and reasons."""
