"""Data that ships with CiteSieve."""
