"""The CiteSieve window."""
