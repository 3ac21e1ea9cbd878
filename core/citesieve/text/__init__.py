"""Folding, stop words, names and keywords."""
