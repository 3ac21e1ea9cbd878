"""Bringing articles and earlier decisions in."""
