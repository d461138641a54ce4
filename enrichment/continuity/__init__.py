"""The continuity page and its routes, where the GM settles conflicts."""
