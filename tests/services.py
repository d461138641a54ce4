"""A pytest plugin that gives each test process a throw-away home, PostgreSQL and Valkey.

Run as a module, it is the keeper of those services. The keeper ends them when its standard input
closes, so they are cleaned up even if pytest is killed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from config.services.postgres import Postgres
from config.services.valkey import Valkey

PROJECT = Path(__file__).resolve().parent.parent
USER_SETTINGS = ("CANONKEEP_", "OPENAI_", "DJANGO_", "CELERY_", "DATABASE_URL", "REDIS_URL", "PG")
HOME = pytest.StashKey[Path]()
KEEPER = pytest.StashKey[subprocess.Popen]()


def without_user_settings(environment):
    return {
        name: value for name, value in environment.items() if not name.startswith(USER_SETTINGS)
    }


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    home = early_config.stash[HOME] = Path(tempfile.mkdtemp(prefix="canonkeep-test-")).resolve()
    early_config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    for name in os.environ.keys() - without_user_settings(os.environ).keys():
        del os.environ[name]
    os.environ["CANONKEEP_HOME"] = str(home)
    os.environ["DATABASE_URL"] = Postgres(home).url
    os.environ["REDIS_URL"] = Valkey(home).url
    if (PROJECT / "config" / "settings.py").exists():
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"


def pytest_collection(session):
    """Start the services while tests are being collected."""
    config = session.config
    if config.option.collectonly or config.pluginmanager.has_plugin("dsession"):
        return
    keeper = config.stash[KEEPER] = subprocess.Popen(
        [sys.executable, "-m", __name__, config.stash[HOME]],
        cwd=PROJECT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    config.add_cleanup(keeper.communicate)


def pytest_collection_finish(session):
    keeper = session.config.stash.get(KEEPER, None)
    if keeper and not keeper.stdout.readline():
        pytest.exit("PostgreSQL and Valkey did not start for the tests", returncode=3)


def keep_services(home):
    postgres = Postgres(home, durable=False)
    try:
        with postgres.in_use(), Valkey(home).in_use(), suppress(BrokenPipeError):
            print("ready", flush=True)
            sys.stdin.read()
    finally:
        shutil.rmtree(postgres.sockets, ignore_errors=True)
        shutil.rmtree(home, ignore_errors=True)


if __name__ == "__main__":
    keep_services(Path(sys.argv[1]))
