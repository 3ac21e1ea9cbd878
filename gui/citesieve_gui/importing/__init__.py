"""Importing searches, and taking over decisions from files."""
