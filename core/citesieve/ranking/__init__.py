"""The live ranker."""
