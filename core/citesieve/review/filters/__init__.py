"""Training, keeping and applying filters, and excluding with them."""
