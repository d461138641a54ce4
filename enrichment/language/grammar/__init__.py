"""The shape of a sentence: its words as a tree, its clauses, and whom its pronouns mean."""
