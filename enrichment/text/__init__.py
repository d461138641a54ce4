"""Reading a source as sentences, and working out which of them are new. No Django here."""
