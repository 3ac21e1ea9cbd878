"""What a reviewer does, one function an action."""
