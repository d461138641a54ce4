import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from config.services import as_root, programs
from config.services.dumps import (
    KEPT,
    daily_dump_is_due,
    dump_database,
    dumps_of,
    restore_database,
)
from config.services.errors import ServiceError
from config.services.postgres import Postgres
from config.services.process import BackgroundProcess, wait_until
from config.services.valkey import Valkey


def query(postgres, sql):
    with psycopg.connect(postgres.url) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


@pytest.fixture
def postgres(tmp_path):
    with Postgres(tmp_path, durable=False).in_use() as running:
        yield running


def test_a_long_home_with_spaces_accents_and_quotes_works_inside_a_closed_folder(tmp_path):
    tmp_path.chmod(0o700)
    home = tmp_path / "Zoë's campaigns, 50% $HOME" / ("Кампания " * 12)

    with Postgres(home, durable=False).in_use() as postgres, Valkey(home).in_use() as valkey:
        query(postgres, "CREATE EXTENSION vector")
        assert query(postgres, "SELECT lower('ЖÉ')") == "жé"
        assert query(postgres, "SHOW listen_addresses") == ""
        assert valkey.answers()
        assert postgres.sockets.stat().st_mode & 0o077 == 0

    assert not postgres.answers()
    assert not valkey.answers()
    postgres.sockets.rmdir()


def test_the_last_user_stops_the_service(tmp_path):
    first, second = Valkey(tmp_path).in_use(), Valkey(tmp_path).in_use()
    valkey = first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert valkey.answers()
    assert not valkey.answers()


def test_users_who_come_and_go_at_once_always_find_it_running(tmp_path):
    def visit(_):
        with Valkey(tmp_path).in_use() as valkey:
            return valkey.answers()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(visit, range(24)))
    assert not Valkey(tmp_path).process.is_running()


def test_a_killed_server_comes_back_with_its_data_though_its_pid_is_taken(postgres):
    query(postgres, "CREATE TABLE kept AS SELECT 7")
    query(postgres, "CHECKPOINT")
    postgres.process.send(signal.SIGKILL)
    assert wait_until(lambda: not postgres.process.is_running(), 10)
    claim = postgres.data / "postmaster.pid"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        claim.write_text(f"{stranger.pid}\n" + claim.read_text().partition("\n")[2])

        postgres.ensure_running()

        assert query(postgres, "SELECT * FROM kept") == 7
        stranger.communicate(b"\n")


def test_a_stale_pid_file_never_gets_a_stranger_killed(tmp_path):
    process = BackgroundProcess(tmp_path, "web")
    process.pid_file.parent.mkdir()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        process.pid_file.write_text(str(stranger.pid))
        process.stop(patience=0)
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


def test_a_server_that_cannot_start_says_why(postgres):
    postgres.process.stop(postgres.stop_signal)
    (postgres.data / "postgresql.auto.conf").write_text("shared_buffers = plenty")

    with pytest.raises(ServiceError, match=r"PostgreSQL did not start: .*contains errors"):
        postgres.ensure_running()


def test_data_of_another_major_version_is_refused(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("19\n")

    with pytest.raises(ServiceError, match="of PostgreSQL 19"), Postgres(tmp_path).in_use():
        pass


@pytest.mark.skipif(os.geteuid() != 0, reason="only root has to step down")
def test_root_can_run_it_where_namespaces_are_forbidden(postgres, monkeypatch):
    query(postgres, "CREATE TABLE kept AS SELECT 7")
    postgres.process.stop(postgres.stop_signal)
    monkeypatch.setattr(as_root, "IN_NAMESPACE", ["false"])
    monkeypatch.setattr(as_root, "_way_down", as_root._way_down.__wrapped__)

    postgres.ensure_running()
    with Postgres(postgres.home / "fresh", durable=False).in_use() as fresh:
        assert fresh.data.stat().st_uid == as_root.NOBODY

    assert query(postgres, "SELECT * FROM kept") == 7


def test_a_failed_download_is_explained_and_leaves_nothing_half_installed(tmp_path, monkeypatch):
    monkeypatch.setattr("config.paths.cache", lambda: tmp_path)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(programs, "CHANNEL", f"http://127.0.0.1:{closed.getsockname()[1]}/x")

        with pytest.raises(ServiceError, match=r"Could not download.*Check the connection"):
            programs.program("postgres")

    assert [path.name for path in tmp_path.iterdir()] == ["services.lock"]


def test_only_the_last_few_dumps_of_each_occasion_are_kept(postgres):
    folder = postgres.home / "dumps"
    folder.mkdir()
    old = [folder / f"2020-01-0{day}T000000Z-daily.dump" for day in range(1, KEPT + 1)]
    upgrade = folder / "2019-01-01T000000Z-before-upgrade.dump"
    for path in [*old, upgrade]:
        path.touch()
        os.utime(path, (0, 0))
    assert daily_dump_is_due(postgres)

    new = dump_database(postgres, "daily")

    assert dumps_of(postgres) == [upgrade, *old[1:], new]
    assert not daily_dump_is_due(postgres)


def test_a_restore_can_be_undone_and_a_damaged_dump_changes_nothing(postgres):
    query(postgres, "CREATE TABLE notes AS SELECT 'first' AS text")
    dump = dump_database(postgres, "manual")
    query(postgres, "UPDATE notes SET text = 'second'")
    damaged = postgres.home / "damaged.dump"
    damaged.write_bytes(dump.read_bytes()[:-20])

    with pytest.raises(ServiceError, match=r"damaged\.dump was not restored"):
        restore_database(postgres, damaged)
    assert query(postgres, "SELECT text FROM notes") == "second"

    previous = restore_database(postgres, dump)
    assert query(postgres, "SELECT text FROM notes") == "first"

    restore_database(postgres, previous)
    assert query(postgres, "SELECT text FROM notes") == "second"
