"""A pytest plugin that gives each test process a throw-away home, PostgreSQL and Valkey."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from config.services.postgres import Postgres
from config.services.valkey import Valkey
from tests.keeper import PROJECT

USER_SETTINGS = ("CANONKEEP_", "OPENAI_", "DJANGO_", "CELERY_", "DATABASE_URL", "REDIS_URL", "PG")
HOME = pytest.StashKey[Path]()


def without_user_settings(environment):
    return {
        name: value for name, value in environment.items() if not name.startswith(USER_SETTINGS)
    }


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    gc.disable()  # until the code is loaded, for the reason that `config.startup` gives
    home = early_config.stash[HOME] = Path(tempfile.mkdtemp(prefix="canonkeep-test-")).resolve()
    early_config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    for name in os.environ.keys() - without_user_settings(os.environ).keys():
        del os.environ[name]
    os.environ["CANONKEEP_HOME"] = str(home)
    os.environ["DATABASE_URL"] = Postgres(home).url
    os.environ["REDIS_URL"] = Valkey(home).url
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop():
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def pytest_sessionfinish():
    gc.freeze()  # or leaving would search every library that a test loaded, several times over


@contextmanager
def services_running(config):
    command = [sys.executable, "-m", "tests.keeper", config.stash[HOME]]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=PROJECT, start_new_session=True, **pipes) as keeper:
        if not keeper.stdout.readline():
            pytest.fail("The tests' PostgreSQL and Valkey did not start", pytrace=False)
        yield
