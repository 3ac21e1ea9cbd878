"""The Full text page."""
