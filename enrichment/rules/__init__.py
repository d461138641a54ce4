"""The rule-based twins of the sub-agents. They read English, and prefer precision to recall."""
