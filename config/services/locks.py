"""File locks, which the kernel releases however their holder ends."""

import fcntl
from pathlib import Path
from typing import IO


def lock(path: Path, *, shared: bool = False) -> IO[str]:
    """Wait for the lock and return its file; closing the file releases it."""
    return _open_locked(path, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)


def try_lock(path: Path, *, shared: bool = False) -> IO[str] | None:
    try:
        return _open_locked(path, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return None


def is_locked(path: Path, *, exclusively: bool = False) -> bool:
    probe = try_lock(path, shared=exclusively)
    if probe:
        probe.close()
    return probe is None


def _open_locked(path: Path, operation: int) -> IO[str]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = path.open("a+")
    try:
        fcntl.flock(file, operation)
    except BaseException:
        file.close()
        raise
    return file
