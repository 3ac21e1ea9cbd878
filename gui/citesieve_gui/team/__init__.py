"""Dialogs for working with other reviewers."""
