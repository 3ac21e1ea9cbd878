"""Measuring filters and the ranker."""
