"""The Evaluate page: how good a filter is, from held-out scores only."""
