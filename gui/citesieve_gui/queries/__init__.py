"""Published and saved queries."""
