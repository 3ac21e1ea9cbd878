"""Handing over and merging."""
