import re
import signal
import socket
import subprocess

import pytest

from config.services.dumps import dumps_of
from tests.config.instance import Instance


@pytest.fixture
def unused(tmp_path):
    with Instance(tmp_path / "home") as instance:
        yield instance


def usernames(instance):
    with instance.database() as database:
        return {name for (name,) in database.execute("SELECT username FROM auth_user")}


def test_help_and_mistakes_start_nothing(unused):
    assert re.search(r"serve +Run Canonkeep", unused.output("--help"))
    assert "--no-browser" in unused.output("serve", "--help")
    assert "Did you mean serve?" in unused.refusal("srve")
    assert "required: USER" in unused.refusal("create_token")

    assert not unused.postgres.data.exists()


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()

    assert "file/home" in Instance(tmp_path / "file" / "home").refusal("create_token", "ada")


def test_an_external_database_that_is_down_is_one_line(unused):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        unused.env["DATABASE_URL"] = f"postgres://gm:hush@127.0.0.1:{closed.getsockname()[1]}/x"
        line = unused.refusal("create_token", "ada")

    assert "Connection refused" in line
    assert "hush" not in line
    assert not unused.postgres.data.exists()


def test_a_failing_command_stops_what_it_started(instance):
    assert "A username has" in instance.refusal("create_token", "no spaces!")
    assert instance.running_parts() == []


def test_a_terminated_command_stops_what_it_started(instance):
    script = "print(flush=True); input()"
    with instance.spawn("shell", "-v0", "-c", script, stdin=subprocess.PIPE) as command:
        command.stdout.readline()
        assert instance.running_parts() == ["postgres"]
        command.terminate()
        assert command.wait() == 128 + signal.SIGTERM

    assert instance.running_parts() == []


def test_an_upgrade_is_preceded_by_a_dump(instance):
    instance.output("migrate", "sessions", "zero")

    done = instance.run("create_token", "dee")

    [dump] = dumps_of(instance.postgres, "before-upgrade")
    assert str(dump) in done.stderr
    assert len(done.stdout.splitlines()) == 1
    with instance.database() as database:
        database.execute("SELECT * FROM django_session")


def test_a_newer_database_is_refused_until_an_older_dump_is_restored(instance):
    dump = instance.output("dump_database")
    with instance.database() as database:
        database.execute("DELETE FROM campaigns_token; DELETE FROM auth_user")
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('shards', '9999_x', now())"
        )

    assert "newer than this Canonkeep" in instance.refusal("serve", "--port=0")
    assert instance.output("restore_database") == dump
    instance.output("restore_database", dump)
    instance.output("create_token", "dee")

    assert usernames(instance) == {"ada", "bo", "cy", "dee"}


def test_the_lease_of_jobs_can_be_set(instance):
    instance.env["CANONKEEP_JOB_LEASE"] = "soon"
    assert "CANONKEEP_JOB_LEASE must be a whole number" in instance.refusal("check")

    instance.env["CANONKEEP_JOB_LEASE"] = "90"
    script = "from campaigns.jobs.running import LEASE; print(LEASE)"
    assert instance.output("shell", "-v0", "-c", script) == "0:01:30"
