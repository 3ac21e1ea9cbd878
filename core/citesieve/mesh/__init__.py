"""The MeSH vocabulary and its trees."""
