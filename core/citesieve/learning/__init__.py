"""Terms, features, estimators, filters and the live ranker."""
