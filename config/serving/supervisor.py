"""Starts every part in order, brings back one that died, and stops them all."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import connections

from config import paths
from config.schema import bring_up_to_date
from config.services.dumps import daily_dump_is_due, dump_database
from config.services.embedded import embedded_postgres, embedded_valkey
from config.services.errors import ServiceError
from config.services.locks import try_lock
from config.services.postgres import Postgres
from config.services.process import wait_until
from config.services.service import Service
from config.serving.address import Address
from config.serving.children import Child, stop_children, web_and_worker

START_SECONDS = 180
# A part that cannot start is tried again this often, not in a tight loop.
RESTART_SECONDS = 5
DUMP_CHECK_SECONDS = 600


@contextmanager
def sole_use_of_home() -> Iterator[None]:
    """Refuse if a `serve` is running here, and end what a killed one left behind."""
    lock_file = paths.home() / "run" / "serve.lock"
    claim = try_lock(lock_file)
    if claim is None:
        raise ServiceError(
            f"Canonkeep is already running ({lock_file.read_text() or 'starting'}): "
            "stop it first, or set another CANONKEEP_HOME."
        )
    with claim:
        claim.truncate(0)
        stop_children(web_and_worker())
        yield


class Supervisor:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.services = [s for s in (embedded_postgres(), embedded_valkey()) if s]
        self.children = web_and_worker()
        self._restarted: dict[str, float] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Enters once /healthz is 200."""
        whereabouts = f"{self.address.url}, process {os.getpid()}"
        (paths.home() / "run" / "serve.lock").write_text(whereabouts)
        with ExitStack() as stack:
            stack.enter_context(self.address.socket)
            for service in self.services:
                stack.enter_context(service.in_use())
            if not embedded_valkey():
                _check_external_broker()
            stack.callback(connections.close_all)
            bring_up_to_date()
            stack.callback(stop_children, self.children)
            for child in self.children:
                child.start(self.address)
            if not wait_until(self._is_ready, START_SECONDS, every=0.1):
                raise ServiceError(
                    f"{self.address.url}/healthz did not come up: see {paths.home() / 'logs'}"
                )
            yield

    def watch(self) -> None:
        """Runs until a signal ends it."""
        if postgres := embedded_postgres():
            threading.Thread(target=_dump_daily, args=[postgres], daemon=True).start()
        while True:
            time.sleep(0.5)
            for part in [*self.services, *self.children]:
                since = time.monotonic() - self._restarted.get(part.title, -RESTART_SECONDS)
                if since >= RESTART_SECONDS and not part.process.is_running():
                    self._restart(part)

    def _is_ready(self) -> bool:
        for child in self.children:
            if not child.process.is_running():
                raise child.process.failure(child.title)
        return self.address.is_healthy()

    def _restart(self, part: Service | Child) -> None:
        _warn(f"{part.title} stopped; starting it again (see {part.process.log_file}).")
        self._restarted[part.title] = time.monotonic()
        try:
            if isinstance(part, Child):
                part.start(self.address)
            else:
                part.ensure_running()
        except (ServiceError, OSError) as error:
            _warn(str(error))


def _check_external_broker() -> None:
    from config.health import queue_answers  # brings in Celery, which the supervisor can spare

    if not queue_answers()["broker"]:
        raise ServiceError("The broker at REDIS_URL does not answer. Is it running?")


def _dump_daily(postgres: Postgres) -> None:
    while True:
        try:
            if daily_dump_is_due(postgres):
                dump_database(postgres, "daily")
        except (ServiceError, OSError) as error:
            if postgres.answers():
                _warn(f"The daily dump failed. {error}")
        time.sleep(DUMP_CHECK_SECONDS)


def _warn(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
