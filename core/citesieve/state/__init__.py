"""What the log adds up to. Nothing here writes."""
