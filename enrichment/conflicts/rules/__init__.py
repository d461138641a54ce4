"""The checks that need no model: pure functions, which prefer a miss to a false alarm."""
