import subprocess
import sys

import pytest

from config.services.locks import is_locked, lock, try_lock


@pytest.mark.parametrize("first_shares", [True, False])
@pytest.mark.parametrize("second_shares", [True, False])
def test_only_shared_locks_can_be_held_together(tmp_path, first_shares, second_shares):
    path = tmp_path / "run" / "users"

    with lock(path, shared=first_shares):
        second = try_lock(path, shared=second_shares)
        assert bool(second) == (first_shares and second_shares)
        if second:
            second.close()

    assert not is_locked(path)


def test_a_child_keeps_the_lock_that_it_inherits_until_it_is_killed(tmp_path):
    path, waiting = tmp_path / "server.pid", [sys.executable, "-c", "input()"]
    with lock(path) as file:
        file.write("7")
        child = subprocess.Popen(waiting, stdin=subprocess.PIPE, pass_fds=[file.fileno()])

    with child:
        assert is_locked(path, exclusively=True)
        child.kill()

    assert not is_locked(path)
    assert path.read_text() == "7"
