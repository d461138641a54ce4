"""A whole campaign as one zip, and back. docs/exporting.md describes the format."""
