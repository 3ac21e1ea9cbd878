"""Searching and fetching from PubMed."""
