"""A real Canonkeep in a home of its own, driven as a user or a script would."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import psycopg

from config.services.locks import is_locked
from config.services.postgres import Postgres
from config.services.process import BackgroundProcess, wait_until
from config.services.service import socket_folder
from tests.services import PROJECT, without_user_settings

PARTS = ["web", "worker", "valkey", "postgres"]
MANAGE = [sys.executable, str(PROJECT / "manage.py")]
PATIENCE = 180
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url, method="GET", body=None, headers=None, timeout=PATIENCE):
    """The status and the text, for errors too."""
    request = urllib.request.Request(url, body, headers or {}, method=method)
    try:
        response = DIRECT.open(request, timeout=timeout)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace")


class Instance:
    def __init__(self, home: Path, command=MANAGE, **settings):
        self.home = home
        self.command = command
        self.env = without_user_settings(os.environ) | {"CANONKEEP_HOME": str(home)} | settings
        self.postgres = Postgres(home)
        self.server = None
        self.url = None
        self.printed = ""

    def spawn(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd="/", text=True, **pipes | options)

    def run(self, *arguments):
        process = self.spawn(*arguments)
        output = process.communicate(timeout=PATIENCE)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def output(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def refusal(self, *arguments):
        """The one line with which the command fails."""
        done = self.run(*arguments)
        assert done.returncode != 0
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def serve(self, *options, browser=False):
        self.home.mkdir(parents=True, exist_ok=True)
        log = self.home / "terminal.txt"
        with log.open("w") as terminal:
            arguments = ["serve", "--port=0", *options, *([] if browser else ["--no-browser"])]
            self.server = self.spawn(*arguments, stdout=terminal, stderr=terminal)
        wait_until(lambda: "Ctrl-C" in log.read_text() or self.server.poll() is not None, PATIENCE)
        self.printed = log.read_text()
        running = re.search(r"running at (\S+)/", self.printed)
        assert running, self.printed
        self.url = running[1]
        return self

    def stop(self, number=signal.SIGTERM):
        self.server.send_signal(number)
        return self.server.wait(PATIENCE)

    def part(self, name):
        return BackgroundProcess(self.home, name)

    def running_parts(self):
        return [name for name in PARTS if is_locked(self.part(name).pid_file, exclusively=True)]

    def is_healthy(self):
        return fetch(f"{self.url}/healthz")[0] == 200

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.server:
            self.stop()
        for name in PARTS:
            self.part(name).stop(signal.SIGQUIT, patience=2)
        if (sockets := socket_folder(self.home)).parent != self.home and sockets.exists():
            sockets.rmdir()

    def connect(self):
        return psycopg.connect(self.postgres.url, autocommit=True)

    @contextmanager
    def database(self):
        """A connection, whether or not `serve` is running."""
        with self.postgres.in_use(), self.connect() as connection:
            yield connection


class ApiError(Exception):
    def __init__(self, status, text):
        super().__init__(f"{status} {text[:300]}")
        self.status = status


class Api:
    """The JSON API under one path, such as a campaign's."""

    def __init__(self, url, token):
        self.url, self.token = url, token

    def new_campaign(self, name):
        campaign = self.call("POST", "/api/campaigns", {"name": name})
        return Api(f"{self.url}/api/campaigns/{campaign['id']}", self.token)

    def call(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        return self._send(method, path, data, "application/json")

    def upload(self, name, content, **fields):
        boundary = os.urandom(16).hex()
        parts = [(f'name="{key}"', str(value).encode()) for key, value in fields.items()]
        parts.append((f'name="file"; filename="{name}"', content))
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode()
            + value
            + b"\r\n"
            for head, value in parts
        )
        body += f"--{boundary}--\r\n".encode()
        return self._send("POST", "/resources", body, f"multipart/form-data; boundary={boundary}")

    def search(self, query, **options):
        return self.call("POST", "/autorag/search", {"query": query, **options})["results"]

    def is_idle(self):
        return self.call("GET", "/jobs")["active"] == 0

    def _send(self, method, path, body, content_type):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        status, text = fetch(self.url + path, method, body, headers)
        if status >= 300:
            raise ApiError(status, text)
        return json.loads(text)
