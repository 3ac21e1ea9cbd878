"""Files to articles and back."""
