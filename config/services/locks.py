"""File locks, which the kernel releases however their holder ends."""

import fcntl
from pathlib import Path
from typing import IO

from filelock import lock_descriptor


def lock(path: Path, *, shared: bool = False) -> IO[str]:
    """Wait for the lock and return its file; closing the file releases it."""
    return _open_locked(path, shared=shared, wait=True)


def try_lock(path: Path, *, shared: bool = False) -> IO[str] | None:
    try:
        return _open_locked(path, shared=shared, wait=False)
    except BlockingIOError:
        return None


def is_locked(path: Path, *, exclusively: bool = False) -> bool:
    probe = try_lock(path, shared=exclusively)
    if probe:
        probe.close()
    return probe is None


def _open_locked(path: Path, *, shared: bool, wait: bool) -> IO[str]:
    """The file is ours, not a `FileLock`'s, since a server inherits it and its pid is in it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = path.open("a+")
    try:
        if shared:  # filelock's only shared locks are of other kinds, which would not see this one
            fcntl.flock(file, fcntl.LOCK_SH if wait else fcntl.LOCK_SH | fcntl.LOCK_NB)
        elif not lock_descriptor(file.fileno(), blocking=wait, poll_interval=0.01):
            raise BlockingIOError
    except BaseException:
        file.close()
        raise
    return file
