"""Dumps of the private database, under `dumps/` in the home."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

import psycopg

from config.services.errors import ServiceError
from config.services.locks import lock
from config.services.postgres import DATABASE, Postgres, run_program
from config.services.programs import program

Occasion = Literal["daily", "before-upgrade", "before-restore", "manual"]
# Counted per occasion, so that a week of daily dumps cannot push out the one before an upgrade.
KEPT = 5


def dumps_of(postgres: Postgres, occasion: str = "*") -> list[Path]:
    """Oldest first."""
    return sorted((postgres.home / "dumps").glob(f"????-??-??T??????Z-{occasion}.dump"))


def daily_dump_is_due(postgres: Postgres) -> bool:
    newest = max((path.stat().st_mtime for path in dumps_of(postgres, "daily")), default=0)
    return datetime.now(UTC) - datetime.fromtimestamp(newest, UTC) >= timedelta(days=1)


def dump_database(postgres: Postgres, occasion: Occasion) -> Path:
    folder = postgres.home / "dumps"
    folder.mkdir(mode=0o700, exist_ok=True)
    with lock(postgres.home / "run" / "dump.lock"):
        draft = folder / "unfinished"
        flags = ["--format=custom", "--compress=zstd", f"--file={draft}"]
        try:
            run_program([program("pg_dump"), *flags, postgres.url])
            dump = draft.rename(folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}-{occasion}.dump")
        finally:
            draft.unlink(missing_ok=True)
        for old in dumps_of(postgres, occasion)[:-KEPT]:
            old.unlink()
    return dump


def restore_database(postgres: Postgres, dump: Path) -> Path:
    """Replace the database with the dump, and return a dump of what it held until now.

    The dump is loaded beside the database first, so a damaged one changes nothing.
    """
    with psycopg.connect(postgres.url_of("postgres"), autocommit=True) as server:
        for leftover in ("restored", "replaced"):
            server.execute(f"DROP DATABASE IF EXISTS {leftover} WITH (FORCE)")
        server.execute("CREATE DATABASE restored")
        try:
            flags = ["--exit-on-error", "--no-owner", f"--dbname={postgres.url_of('restored')}"]
            run_program([program("pg_restore"), *flags, str(dump.resolve())])
            previous = dump_database(postgres, "before-restore")
            with server.transaction():
                server.execute(f"ALTER DATABASE {DATABASE} RENAME TO replaced")
                server.execute(f"ALTER DATABASE restored RENAME TO {DATABASE}")
        except (ServiceError, psycopg.Error) as error:
            server.execute("DROP DATABASE restored")
            raise ServiceError(f"{dump.name} was not restored. {error}") from error
        server.execute("DROP DATABASE replaced")
    return previous
