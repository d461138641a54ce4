import json
import re
import signal
import socket
import subprocess

import psutil
import pytest

from config.services.dumps import dumps_of
from config.services.errors import ServiceError
from config.services.process import is_alive, wait_until
from config.serving.address import Address
from tests.config.instance import PARTS, PATIENCE, Api, Instance, fetch


def test_serve_runs_everything_until_ctrl_c(instance, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.new && mv {opened}.new {opened}\n')
    browser.chmod(0o755)
    instance.env["BROWSER"] = str(browser)

    instance.serve(browser=True)

    link = instance.printed.split()[-1]
    assert instance.is_healthy()
    status, page = fetch(link)
    assert status == 200
    assert fetch(instance.url + re.search(r'"(/static/[^"]+)"', page)[1])[0] == 200
    assert fetch(f"{instance.url}/healthz", headers={"Host": "elsewhere.example"})[0] == 400
    assert wait_until(opened.exists, PATIENCE)
    assert opened.read_text().strip() == link
    assert wait_until(lambda: dumps_of(instance.postgres, "daily"), PATIENCE)

    assert f"already running ({instance.url}" in instance.refusal("serve", "--port=0")
    assert "already running" in instance.refusal("restore_database", browser)
    assert Api(instance.url, instance.output("create_token", "ada")).new_campaign("Tides")
    assert instance.running_parts() == PARTS

    family = psutil.Process(instance.server.pid).children(recursive=True)
    assert instance.stop(signal.SIGINT) == 0
    assert instance.running_parts() == []
    assert wait_until(lambda: not any(is_alive(process.pid) for process in family), 10)


def test_serve_takes_over_after_kill_9_and_spares_a_running_command(instance):
    port = instance.serve().url.rpartition(":")[2]
    leftover = instance.part("web").pid
    instance.stop(signal.SIGKILL)

    instance.serve(f"--port={port}")

    assert instance.is_healthy()
    assert not is_alive(leftover)
    script = "print(flush=True); input(); print(User.objects.filter(username='ada').count())"
    with instance.spawn("shell", "-v0", "-c", script, stdin=subprocess.PIPE) as command:
        command.stdout.readline()
        assert instance.stop() == 0
        assert command.communicate("\n") == ("1\n", "")
    assert instance.running_parts() == []


def test_serve_brings_back_every_part_that_dies(instance):
    instance.serve()
    instance.part("worker").send(signal.SIGSTOP)
    status, text = fetch(f"{instance.url}/healthz")
    assert (status, json.loads(text)) == (503, {"database": True, "broker": True, "worker": False})
    instance.part("worker").send(signal.SIGCONT)

    for name in PARTS:
        part = instance.part(name)
        killed = part.pid
        part.send(signal.SIGKILL)

        assert wait_until(lambda part=part, killed=killed: part.pid not in (None, killed), PATIENCE)
        assert wait_until(instance.is_healthy, PATIENCE, every=0.2), name


def test_a_port_in_use_is_reported_before_anything_starts(tmp_path):
    instance = Instance(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in instance.refusal("serve", "--port", port)
    assert not instance.postgres.data.exists()


def test_a_part_that_cannot_start_ends_serve_with_its_cause(instance):
    instance.env["GUNICORN_CMD_ARGS"] = "--worker-class=nonesuch"

    line = instance.refusal("serve", "--port=0")

    assert "The web server did not start" in line
    assert "nonesuch" in line
    assert instance.running_parts() == []


def test_an_external_broker_that_is_down_ends_serve_at_once(instance, tmp_path):
    instance.env["REDIS_URL"] = f"redis+socket://{tmp_path}/absent.sock"

    assert "REDIS_URL does not answer" in instance.refusal("serve", "--port=0")
    assert instance.running_parts() == []


def test_a_port_is_taken_from_the_moment_that_serve_starts():
    first = Address("127.0.0.1", 0)
    with first.socket, pytest.raises(ServiceError, match="is in use"):
        Address("127.0.0.1", first.port)


def test_a_port_out_of_range_is_explained():
    with pytest.raises(ServiceError, match="from 0 to 65535"):
        Address("127.0.0.1", 70000)


@pytest.mark.parametrize(("host", "shared"), [("0.0.0.0", True), ("127.0.0.1", False)])
def test_only_listening_everywhere_admits_the_machines_own_names(host, shared, monkeypatch):
    monkeypatch.setattr("config.serving.address._network_ips", lambda: ["192.0.2.7", "2001:db8::7"])
    monkeypatch.setattr(socket, "gethostname", lambda: "Tower")

    address = Address(host, 0)
    address.socket.close()

    names = {"192.0.2.7", "[2001:db8::7]", "tower", "tower.local"}
    assert names & set(address.host_names()) == (names if shared else set())
    assert address.network_urls() == [f"http://192.0.2.7:{address.port}"] * shared
