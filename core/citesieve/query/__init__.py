"""PubMed's query syntax, offline."""
