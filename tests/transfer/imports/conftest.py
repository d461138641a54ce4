import pytest

from campaigns.jobs.lanes import Lane
from campaigns.jobs.running import claim


@pytest.fixture(autouse=True)
def only_import_jobs(monkeypatch):
    """The mirror and the vectors would take most of the time, and have tests of their own."""
    monkeypatch.setattr("tests.making.claim", lambda jobs: claim(jobs.filter(lane=Lane.FILES)))
