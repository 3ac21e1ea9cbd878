"""Plain values to figures and reports."""
