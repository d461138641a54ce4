"""Readers for other tools' exports. They are pure: files in, one neutral bundle out."""
