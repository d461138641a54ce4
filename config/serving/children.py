"""The web server and the worker, as `serve` runs them."""

import os
import signal
import sys
from pathlib import Path

from django.conf import settings

from config import paths
from config.services.process import BackgroundProcess
from config.serving.address import Address

# One process shares one embedding model and one search cache; each open stream holds a thread.
WEB_THREADS = 32
WEB = (
    f"gunicorn config.wsgi --threads={WEB_THREADS} --timeout=120 --graceful-timeout=3"
    " --limit-request-line=8190 --no-control-socket"
)
WORKER = "celery -A config.celery worker -P threads --without-mingle --without-gossip"


class Child:
    def __init__(self, name: str, title: str, command: str) -> None:
        self.title = title
        self.command = [sys.executable, "-m", *command.split()]
        self.process = BackgroundProcess(paths.home(), name)

    def start(self, address: Address) -> None:
        self.process.start(self.command, _environment(address))


class Web(Child):
    def start(self, address: Address) -> None:
        # The supervisor keeps the socket, so requests wait out a restart instead of failing.
        port = address.socket.fileno()
        self.process.start([*self.command, f"--bind=fd://{port}"], _environment(address), [port])


def web_and_worker() -> list[Child]:
    return [Web("web", "The web server", WEB), Child("worker", "The worker", WORKER)]


def stop_children(children: list[Child]) -> None:
    """A job that is cut short runs again at the next start, so neither gets long to finish."""
    for child in children:
        child.process.send(signal.SIGTERM)
    for child in children:
        child.process.stop(None, patience=4)


def _environment(address: Address) -> dict[str, str]:
    """Children run in a folder of our own, where no stray `config.py` can be imported."""
    env = dict(os.environ)
    project = str(Path(paths.__file__).resolve().parent.parent)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [project, env.get("PYTHONPATH")]))
    env["CANONKEEP_HOME"] = str(paths.home())
    for name, model in env.items():
        if name.startswith("CANONKEEP_") and name.endswith("_MODEL") and "CHAT" not in name:
            env[name] = str(Path(model).resolve()) if model and Path(model).is_dir() else model
    env["CANONKEEP_ALLOWED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, *address.host_names()])
    # glibc would give each thread its own heap, and each would keep what it once needed.
    env.setdefault("MALLOC_ARENA_MAX", "2")
    return env
