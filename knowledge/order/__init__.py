"""The order of the wiki: its tree, tags, kinds and lists."""
