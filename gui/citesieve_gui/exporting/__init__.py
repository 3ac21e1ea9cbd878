"""Exporting articles."""
