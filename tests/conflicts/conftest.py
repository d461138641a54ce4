import pytest

from enrichment.conflicts import jobs
from knowledge.changes.changing import set_status
from tests.making import make_entity


@pytest.fixture(autouse=True)
def automatic_checks(no_automatic_enrichment, monkeypatch):
    monkeypatch.setattr("enrichment.conflicts.receivers.check_soon", jobs.check_soon)
    monkeypatch.setattr("enrichment.conflicts.receivers.judge_unasked", jobs.judge_unasked)


@pytest.fixture
def aldric(campaign, gm):
    """Dead since session 3."""
    entity = make_entity(campaign, "Aldric")
    set_status(campaign, entity.pk, "dead", user=gm, session=3)
    return entity
