import shutil

import pytest

from tests.config.instance import Instance


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """Made by three first commands at once, which must all succeed and agree."""
    with Instance(tmp_path_factory.mktemp("home")) as first:
        commands = [first.spawn("create_token", name) for name in ("ada", "bo", "cy")]
        for command in commands:
            token, errors = command.communicate()
            assert (command.returncode, errors) == (0, "")
            assert len(token.splitlines()) == 1
        assert first.running_parts() == []
    return first.home


@pytest.fixture
def instance(migrated_home, tmp_path):
    """A stopped instance that already has its tables and three users."""
    shutil.copytree(migrated_home, tmp_path / "home")
    with Instance(tmp_path / "home") as copy:
        yield copy
    shutil.rmtree(copy.postgres.data)
