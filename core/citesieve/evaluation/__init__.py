"""Metrics, validation, stopping and agreement: numbers only."""
