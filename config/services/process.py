"""A background process that any Canonkeep command can find again, check and stop."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from config.services.errors import ServiceError
from config.services.locks import is_locked, lock

LOG_BYTES = 5_000_000


def wait_until(condition: Callable[[], object], seconds: float, every: float = 0.03) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(every)
    return True


def is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class BackgroundProcess:
    """The process inherits a lock on its pid file, so a stale pid is never taken for it."""

    def __init__(self, home: Path, name: str) -> None:
        self.name = name
        self.pid_file = home / "run" / f"{name}.pid"
        self.log_file = home / "logs" / f"{name}.log"
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        """The pid, while the process or one that it forked is alive."""
        return None if self._is_gone() else int(self.pid_file.read_text() or 0) or None

    def is_running(self) -> bool:
        pid = self.pid
        return pid is not None and is_alive(pid)

    def start(
        self, command: Sequence[str], env: Mapping[str, str] | None = None, fds: Sequence[int] = ()
    ) -> None:
        self.stop(patience=0)
        self.log_file.parent.mkdir(exist_ok=True)
        if self.log_file.exists() and self.log_file.stat().st_size > LOG_BYTES:
            self.log_file.replace(self.log_file.with_suffix(".log.1"))
        with lock(self.pid_file) as pid_file, self.log_file.open("ab") as log:
            pid_file.truncate(0)
            self._child = subprocess.Popen(
                command,
                env=env,
                cwd=self.pid_file.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid_file.fileno(), *fds],
                # Ctrl-C must reach only the command, which stops things in order.
                start_new_session=True,
            )
            pid_file.write(str(self._child.pid))

    def send(self, number: signal.Signals) -> None:
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def stop(self, number: signal.Signals | None = signal.SIGTERM, patience: float = 10) -> None:
        """Ask it to end, unless that is done already, then kill whatever is left of it."""
        if self._is_gone():
            return
        pid = self.pid
        if number:
            self.send(number)
        if not wait_until(self._is_gone, patience):
            for holder in self._holders():
                with suppress(psutil.NoSuchProcess):
                    holder.kill()
        # Helpers that it spawned, such as a file reader, are in its process group.
        with suppress(ProcessLookupError, PermissionError):
            if pid:
                os.killpg(pid, signal.SIGKILL)
        wait_until(self._is_gone, 10)
        if self._child:
            self._child.wait()

    def failure(self, title: str) -> ServiceError:
        """Quotes the line of the log that most likely says why it ended."""
        lines = self.log_file.read_text(errors="replace").strip().splitlines()[-12:] or [
            "no output"
        ]
        fatal = [line for line in lines if re.search(r"FATAL:|PANIC:|^\S*Error:", line)]
        cause = (fatal or lines)[-1].strip()
        return ServiceError(f"{title} did not start: {cause} (see {self.log_file})")

    def _is_gone(self) -> bool:
        if self._child:
            self._child.poll()
        return not is_locked(self.pid_file, exclusively=True)

    def _holders(self) -> list[psutil.Process]:
        """PostgreSQL's children leave its process group, but each holds its log and pid file."""
        own_files = {str(self.pid_file.resolve()), str(self.log_file.resolve())}
        holders = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                files = {file.path for file in process.open_files()}
                if own_files <= files and process.pid != os.getpid():
                    holders.append(process)
        return holders
