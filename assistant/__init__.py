import moved  # noqa: F401 (keeps this package's former names importable)
