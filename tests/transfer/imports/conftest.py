import pytest

from campaigns.jobs.lanes import Lane
from campaigns.jobs.running import claim


@pytest.fixture(autouse=True)
def only_import_jobs(monkeypatch):
    """The mirror and the vectors would take most of the time, and have tests of their own."""
    monkeypatch.setattr("tests.making.claim", lambda jobs: claim(jobs.filter(lane=Lane.FILES)))


@pytest.fixture(autouse=True)
def read_in_this_process(monkeypatch):
    """A child takes a second to start. The browser test's worker does use one."""
    monkeypatch.setattr("transfer.imports.applying.run_isolated", lambda read, *args: read(*args))
