"""A Boolean query that imitates a trained filter."""
