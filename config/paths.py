"""Where Canonkeep keeps things on this machine."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The GM's data: the database, uploads, the mirror and the secret key."""
    chosen = os.environ.get("CANONKEEP_HOME")
    return (
        Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("canonkeep")
    )


def cache() -> Path:
    """Programs and models, which can be downloaded again."""
    return platformdirs.user_cache_path("canonkeep")
