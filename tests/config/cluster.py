"""The commands and settings of docker-compose.yml, run as plain processes on loopback."""

import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import yaml

from config.services.postgres import Postgres
from config.services.process import wait_until
from config.services.programs import install_once
from config.services.valkey import Valkey
from tests.config.instance import PATIENCE, Instance, fetch
from tests.services import PROJECT

COMPOSE_FILE = PROJECT / "docker-compose.yml"
REQUIRED = ["CANONKEEP_SECRET_KEY", "POSTGRES_PASSWORD", "STORAGE_PASSWORD"]


def hosting_tool(name):
    """The one on PATH. CI fetches it; elsewhere it is not worth the download."""
    if not shutil.which(name) and os.environ.get("CI"):
        return str(install_once("hosting-tools", ["seaweedfs", "docker-compose"], name))
    return shutil.which(name)


def compose_services(variables):
    def fill_in(match):
        return variables[match[1]] if match[2] == "?" else match[3]

    text = re.sub(r"\$\{(\w+):([?-])([^}]*)\}", fill_in, COMPOSE_FILE.read_text())
    return yaml.safe_load(text)["services"]


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def answers(url):
    with suppress(OSError):
        return fetch(url, timeout=5)[0] == 200


@contextmanager
def cluster(folder, weed=None, **settings):
    """Without `weed`, the processes share a folder in place of the bucket."""
    with ExitStack() as stack:
        yield Cluster(stack, folder, weed, settings)


class Cluster:
    def __init__(self, stack, folder, weed, settings):
        self.stack, self.folder = stack, folder
        self.services = compose_services({name: secrets.token_hex(32) for name in REQUIRED})
        self.postgres = stack.enter_context(Postgres(folder / "servers", durable=False).in_use())
        valkey = stack.enter_context(Valkey(folder / "servers").in_use())
        env = {name: str(value) for name, value in self.services["web"]["environment"].items()}
        env |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": valkey.url, **settings}
        env |= (
            {"AWS_ENDPOINT_URL": self._start_storage(weed)} if weed else {"CANONKEEP_S3_BUCKET": ""}
        )
        self.instance = Instance(folder / "home", **env)
        self.instance.output(*self.services["migrate"]["command"].split()[1:])

    def start_web(self):
        [port] = free_ports(1)
        command = self.services["web"]["command"].replace("0.0.0.0:8000", f"127.0.0.1:{port}")
        self._start("web", [sys.executable, "-m", *shlex.split(command)], self.instance.env)
        return f"http://127.0.0.1:{port}"

    def start_worker(self):
        command = [sys.executable, "-m", *shlex.split(self.services["worker"]["command"])]
        command += [f"--hostname={secrets.token_hex(4)}", "--loglevel=INFO"]
        log = self._start("worker", command, self.instance.env | {"CANONKEEP_LOG_LEVEL": "INFO"})
        assert wait_until(lambda: " ready." in log.read_text(), PATIENCE), log.read_text()

    def _start_storage(self, weed):
        service, data = self.services["storage"], self.folder / "bucket"
        data.mkdir()
        command = re.sub(r"(-ip(\.bind)?)=\S+", r"\1=127.0.0.1", service["command"])
        flags = [
            f"{part}.port{kind}"
            for part in ("s3", "master", "volume", "filer")
            for kind in ("", ".grpc")
        ]
        ports = dict(zip(flags, free_ports(len(flags)), strict=True))
        arguments = [*command.split(), f"-dir={data}", *(f"-{f}={p}" for f, p in ports.items())]
        arguments += ["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]
        log = self._start("storage", [weed, *arguments], service["environment"], cwd=data)
        url = f"http://127.0.0.1:{ports['s3.port']}"
        assert wait_until(lambda: answers(f"{url}/healthz"), PATIENCE, 0.2), log.read_text()
        return url

    def _start(self, name, command, env, cwd=PROJECT):
        log = self.folder / f"{name}-{secrets.token_hex(2)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, env=env, cwd=cwd, stdout=output, stderr=output, start_new_session=True
            )
        self.stack.callback(process.wait)
        self.stack.callback(os.killpg, process.pid, 9)
        return log
