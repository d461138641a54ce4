"""The private database, reachable only through a socket in a folder that is the user's alone."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from config.services.as_root import unprivileged
from config.services.errors import ServiceError
from config.services.programs import POSTGRES_MAJOR, program
from config.services.service import Service

USER = DATABASE = "canonkeep"
PORT = 5432  # only part of the socket's name
OPTIONS = {
    "listen_addresses": "",
    "port": PORT,
    "max_connections": 200,
    "random_page_cost": 1.1,
    "work_mem": "16MB",
    # Compiling a query costs more than any of ours takes to run.
    "jit": "off",
    "io_method": "sync",
    "max_logical_replication_workers": 0,
    "log_checkpoints": "off",
}
THROWAWAY_OPTIONS = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


def run_program(command: list[str], stdin: str = "") -> None:
    """Run one of PostgreSQL's own tools to its end."""
    done = subprocess.run(
        command, input=stdin, env=_environment(), cwd="/", capture_output=True, text=True
    )
    if done.returncode:
        cause = done.stderr.strip().partition("\n")[0] or f"status {done.returncode}"
        raise ServiceError(f"PostgreSQL reports: {cause}")


def _environment() -> dict[str, str]:
    """The user's PGHOST, PGPORT and locale are meant for other databases."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    return kept | {"LC_ALL": "C"}


class Postgres(Service):
    name = "postgres"
    title = "PostgreSQL"
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, home: Path, *, durable: bool = True) -> None:
        super().__init__(home)
        self.data = home / "postgres"
        self.durable = durable

    @property
    def url(self) -> str:
        return self.url_of(DATABASE)

    def url_of(self, database: str) -> str:
        return f"postgresql://{USER}@:{PORT}/{database}?host={self.sockets}"

    def answers(self) -> bool:
        return psycopg.pq.PGconn.ping(f"{self.url}&connect_timeout=5".encode()) == 0

    def launch(self) -> None:
        if not self.data.exists():
            self._create()
        self._check_version()
        self._forget_dead_server()
        self.data.chmod(0o700)  # a copied home may have lost this, and PostgreSQL insists
        options = OPTIONS | {"unix_socket_directories": self.sockets}
        if not self.durable:
            options |= THROWAWAY_OPTIONS
        command = [*unprivileged(self.data), program("postgres"), "-D", str(self.data)]
        command += [f"--{name}={value}" for name, value in options.items()]
        self.process.start(command, _environment())

    def _create(self) -> None:
        """Build it aside, so that an interrupted first start leaves no half of a database."""
        draft = self.data.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        wrapper = unprivileged(draft)
        # The plain C locale would break case folding outside ASCII.
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        flags = ["--encoding=UTF8", f"--locale={locale}", "--locale-provider=builtin"]
        flags += ["--builtin-locale=C.UTF-8", f"--username={USER}", "--auth=trust"]
        flags += [] if self.durable else ["--no-sync"]
        run_program([*wrapper, program("initdb"), *flags, str(draft)])
        single_user = [*wrapper, program("postgres"), "--single", "-D", str(draft)]
        single_user += [] if self.durable else ["-F"]
        run_program([*single_user, "postgres"], stdin=f"CREATE DATABASE {DATABASE}\n")
        draft.rename(self.data)

    def _check_version(self) -> None:
        stamp = self.data / "PG_VERSION"
        if not stamp.exists():
            raise ServiceError(f"{self.data} is not a database: move it away to start afresh.")
        if (found := stamp.read_text().strip()) != str(POSTGRES_MAJOR):
            raise ServiceError(
                f"The database in {self.data} is of PostgreSQL {found}, and this Canonkeep runs "
                f"{POSTGRES_MAJOR}: use the release that made it."
            )

    def _forget_dead_server(self) -> None:
        """After a crash its pid may be another program's, which PostgreSQL would wait for."""
        for claim in (self.data / "postmaster.pid", self.sockets / f".s.PGSQL.{PORT}.lock"):
            with suppress(FileNotFoundError, ValueError, psutil.Error):
                claimant = psutil.Process(int(claim.read_text().partition("\n")[0]))
                if claimant.name() == "postgres" and Path(claimant.cwd()) == self.data:
                    continue
            claim.unlink(missing_ok=True)
