"""What waits for the GM, and the decisions that they make about it."""
