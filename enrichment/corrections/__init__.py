"""Offering to correct a fact when the GM changes the words that it was read from."""
