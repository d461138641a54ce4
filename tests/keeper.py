"""The keeper of one test process's PostgreSQL and Valkey: `python -m tests.keeper HOME`.

It ends them when its standard input closes, so they are cleaned up even if pytest is killed.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from config import paths
from config.services.locks import lock
from config.services.postgres import Postgres
from config.services.valkey import Valkey

PROJECT = Path(__file__).resolve().parent.parent
# All that decides what a newly migrated database holds.
INGREDIENTS = [
    "*/migrations/*.py",
    "config/services/postgres.py",
    "config/services/programs.py",
    "config/settings.py",
    "requirements.txt",
]
KEPT_SECONDS = 24 * 3600


def copy_migrated_database(target):
    """Migrating takes seconds, so its result is kept in the cache until a migration changes."""
    shelf = paths.cache() / "test-databases"
    original = shelf / fingerprint()
    with lock(shelf.with_suffix(".lock")):
        if not original.exists():
            _forget_unused(shelf)
            _migrate_into(original)
        original.touch()
    shutil.copytree(original, target)


def fingerprint(project=PROJECT):
    digest = hashlib.sha256()
    for path in sorted(path for pattern in INGREDIENTS for path in project.glob(pattern)):
        digest.update(os.fsencode(path.relative_to(project)) + path.read_bytes())
    return digest.hexdigest()[:16]


def _migrate_into(folder):
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as home:
        postgres = Postgres(Path(home).resolve(), durable=False)
        env = os.environ | {"CANONKEEP_HOME": home, "DATABASE_URL": postgres.url}
        with postgres.in_use():
            migrate = [sys.executable, "manage.py", "migrate", "--verbosity=0", "--skip-checks"]
            subprocess.run([*migrate, "--traceback"], cwd=PROJECT, env=env, check=True)
        shutil.rmtree(postgres.sockets, ignore_errors=True)
        postgres.data.rename(folder)


def _forget_unused(shelf):
    for folder in shelf.glob("*"):
        if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
            shutil.rmtree(folder)


def keep_services(home):
    postgres = Postgres(home, durable=False)
    try:
        copy_migrated_database(postgres.data)
        with postgres.in_use(), Valkey(home).in_use(), suppress(BrokenPipeError):
            print("ready", flush=True)
            sys.stdin.read()
    finally:
        shutil.rmtree(postgres.sockets, ignore_errors=True)
        shutil.rmtree(home, ignore_errors=True)


if __name__ == "__main__":
    keep_services(Path(sys.argv[1]))
