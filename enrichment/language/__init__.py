"""Words, phrases and names in a sentence, as far as rules can tell them."""
