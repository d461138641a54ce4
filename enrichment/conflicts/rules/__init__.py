"""The checks that need no chat model. They prefer a miss to a false alarm."""
