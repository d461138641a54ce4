"""An Obsidian vault, or any folder of Markdown."""
