import pytest
from django.urls import reverse

from campaigns.jobs.lanes import Lane
from campaigns.models import Job
from enrichment.conflicts import auditing
from enrichment.conflicts.finding import contradictions_in_canon
from knowledge.editing.actions import edit_shard
from shards.review import restage_shards
from tests.making import finish_jobs, make_shard

ACTING = "Aldric greets the party at the gate."


@pytest.fixture(autouse=True)
def every_canon_is_large(monkeypatch):
    monkeypatch.setattr(auditing, "MOST_SHARDS_AT_ONCE", 0)


@pytest.fixture
def acting(campaign, aldric):
    return make_shard(campaign, ACTING, standing="planned")


def audited(campaign):
    auditing.latest_audit(campaign)
    finish_jobs(campaign, lanes=[Lane.FILES])
    return auditing.latest_audit(campaign)


def test_the_page_waits_for_a_job_and_then_shows_what_it_found(gm_client, campaign, acting):
    page, progress = (reverse(n, args=[campaign.pk]) for n in ("continuity", "audit-progress"))

    waiting = gm_client.get(page).text
    assert "Checking all of canon" in waiting
    assert "greets the party" not in waiting
    assert "No conflicts found" not in waiting
    assert "Checking all of canon" in gm_client.get(progress).text

    finish_jobs(campaign, lanes=[Lane.FILES])

    assert "settled" in gm_client.get(progress).headers["HX-Trigger"]
    done = gm_client.get(page).text
    assert "greets the party" in done
    assert "Checking all of canon" not in done


def test_an_audit_finds_what_a_check_at_once_does(campaign, acting):
    def told(found):
        return [(c.id, c.kind, c.entity_id, c.new.text, c.old.text) for c in found]

    assert told(audited(campaign).found) == told(contradictions_in_canon(campaign)) != []


@pytest.mark.parametrize(
    "mend",
    [
        lambda campaign, shard: edit_shard(campaign, shard.pk, gm=None, text="The gate is shut."),
        lambda campaign, shard: restage_shards(campaign, [shard.pk], gm=None),
    ],
)
def test_a_conflict_goes_with_its_sentence_before_the_next_audit(campaign, acting, mend):
    assert audited(campaign).found

    mend(campaign, acting)
    audit = auditing.latest_audit(campaign)

    assert audit.found == []
    assert audit.job.status == Job.Status.QUEUED


def test_however_often_the_page_is_opened_one_audit_is_kept(campaign, acting):
    for number in range(3):
        make_shard(campaign, f"Bell {number}")
        auditing.latest_audit(campaign)
        assert audited(campaign).job is None

    assert Job.objects.filter(kind=auditing.audit_canon.kind).count() == 1
