import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from shards.cutting.files import read_passages
from shards.readers.document import UnreadableFile
from shards.readers.isolation import run_isolated
from shards.readers.text import decode_text
from tests.files import make_pdf


def test_a_file_is_read_from_several_threads_with_progress(tmp_path):
    path = tmp_path / "upload"
    path.write_bytes(make_pdf("# Mill\n\nIt creaks all night.", "# Road\n\nIt climbs the hill."))

    def read(_):
        reports = []
        document, passages = read_passages(path, "vale.pdf", lambda *done: reports.append(done))
        return document.pages, [passage.headings for passage in passages], reports[-1]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(read, range(3))) == [(2, [("Mill",), ("Road",)], (2, 2))] * 3


@pytest.mark.parametrize(
    ("call", "caps", "cause"),
    [
        ((decode_text, bytes(range(256))), {}, "^This file is not text"),
        ((time.sleep, 30), {"seconds": 0.5}, "more than 0.5 seconds"),
        ((os.urandom, 400 * 2**20), {"megabytes": 100}, "more than 100 MB"),
        ((os.abort,), {}, "crashed"),
        ((int, "x"), {}, "crashed.*ValueError"),
    ],
)
def test_every_failure_names_its_cause(call, caps, cause):
    with pytest.raises(UnreadableFile, match=cause):
        run_isolated(*call, **caps)


def test_printing_does_not_garble_the_answer():
    assert run_isolated(os.write, 1, b"noise") == 5


def test_the_child_gets_no_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key")

    assert run_isolated(os.getenv, "OPENAI_API_KEY") is None


def test_the_child_dies_with_its_parent():
    script = "import time, shards.readers.isolation as i; i.run_isolated(time.sleep, 60)"
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        while not (children := psutil.Process(parent.pid).children()) or (
            children[0].num_threads() < 2
        ):
            assert parent.poll() is None
            time.sleep(0.05)
        parent.kill()

    def is_running():
        try:
            return children[0].status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 10
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running()
