"""Contradictions between a candidate and canon, or within canon. They are the GM's alone."""
