"""The settings page for tokens. It is here because it offers characters by name."""
