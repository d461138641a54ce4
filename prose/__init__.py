"""Pure functions on text, each the only one of its kind. Nothing here knows of Django."""
