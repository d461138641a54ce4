import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def stored_secret_key(home: Path) -> str:
    """The key in the data folder, generated the first time that it is asked for."""
    path = home / "secret-key"
    if not path.exists():
        home.mkdir(parents=True, exist_ok=True)
        # Linking a finished file means that two processes starting at once agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
