"""Checking an instance, and mending whatever can be derived again from the database."""
