"""A server shared by every command of one home: the first in starts it, the last out stops it."""

import hashlib
import os
import re
import signal
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Self

from config.services.errors import ServiceError
from config.services.locks import is_locked, lock
from config.services.process import BackgroundProcess, wait_until

# A socket's path holds 103 bytes on macOS, and has to pass through URLs and option lists.
PLAIN_SHORT_PATH = re.compile(r"[A-Za-z0-9_./-]{1,80}")
START_SECONDS = 300  # recovery after a crash can take a while


def socket_folder(home: Path) -> Path:
    folder = home / "run"
    if PLAIN_SHORT_PATH.fullmatch(str(folder)):
        return folder
    # Not TMPDIR: every command must arrive at the same place, whatever its environment.
    digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
    return Path("/tmp") / f"canonkeep-{os.geteuid()}-{digest}"


class Service(ABC):
    name: str
    title: str
    stop_signal = signal.SIGTERM

    def __init__(self, home: Path) -> None:
        self.home = home
        self.sockets = socket_folder(home)
        self.process = BackgroundProcess(home, self.name)
        self._users_file = home / "run" / f"{self.name}.users"

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def answers(self) -> bool: ...

    @abstractmethod
    def launch(self) -> None: ...

    @contextmanager
    def in_use(self) -> Iterator[Self]:
        """Keep it running for the block. One that a killed command left behind is adopted."""
        with self._turn():
            use = lock(self._users_file, shared=True)
        try:
            self.ensure_running()
            yield self
        finally:
            with self._turn():
                use.close()
                if not is_locked(self._users_file):
                    self.process.stop(self.stop_signal, patience=60)

    def ensure_running(self) -> None:
        with self._turn():
            if self.process.is_running() and self._comes_up():
                return
            self._make_socket_folder()
            self.launch()
            if not self._comes_up():
                raise self.process.failure(self.title)

    def _comes_up(self) -> bool:
        wait_until(lambda: self.answers() or not self.process.is_running(), START_SECONDS)
        return self.process.is_running() and self.answers()

    def _turn(self) -> IO[str]:
        """Starts and stops happen one at a time."""
        return lock(self.home / "run" / f"{self.name}.lock")

    def _make_socket_folder(self) -> None:
        # The folder's mode is the only password that these servers have.
        self.sockets.mkdir(mode=0o700, exist_ok=True)
        found = self.sockets.lstat()
        if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode):
            raise ServiceError(f"{self.sockets} belongs to another user: run Canonkeep as them.")
        self.sockets.chmod(0o700)
