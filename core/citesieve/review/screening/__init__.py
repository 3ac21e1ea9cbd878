"""Deciding, taking back, sampling and stopping."""
