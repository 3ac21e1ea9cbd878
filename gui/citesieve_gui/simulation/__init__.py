"""Replaying a finished screening."""
