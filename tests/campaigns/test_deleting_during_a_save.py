"""Whichever of a write and a deletion comes second, nobody sees a fault of ours."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.urls import reverse

from campaigns import access
from campaigns.canon_lock import changing_canon
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import JOB_TYPES, JobType, enqueue
from campaigns.jobs.worker import run_jobs
from campaigns.lifecycle import delete_campaign
from campaigns.models import Campaign, Job, Source
from campaigns.notifications import notify
from config.services.process import wait_until
from tests.making import make_entity, make_source

DELETED = "This campaign has been deleted."


def delete_elsewhere(campaign_id):
    try:
        delete_campaign(Campaign.objects.get(pk=campaign_id))
    finally:
        connection.close()


def delete_and_wait(campaign_id):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(delete_elsewhere, campaign_id).result()


@pytest.fixture
def overtake(transactional_db, monkeypatch):
    """From when this is called, a campaign is deleted just after its caller has been let in."""
    let_in = access.access_of

    def let_in_and_delete(member, *rest):
        delete_and_wait(member.campaign_id)
        return let_in(member, *rest)

    return lambda: monkeypatch.setattr(access, "access_of", let_in_and_delete)


@pytest.mark.parametrize(
    ("page", "fields"),
    [
        ("source-new", {"title": "Bell", "once": "key"}),
        ("source-draft", {"title": "Bell"}),
        ("settings", {"name": "Fen", "language": "en"}),
        ("tokens", {"name": "Bot", "reach": "gm"}),
        ("members", {"seat": "player", "days": 7}),
        ("send-message", {"message": "Hello"}),
    ],
)
def test_a_form_that_is_overtaken_is_told_so(overtake, campaign, gm_client, page, fields):
    overtake()
    response = gm_client.post(reverse(page, args=[campaign.pk]), fields)
    assert response.status_code == 404 and DELETED in response.text


@pytest.mark.parametrize("path", ["", "/entities/{entity}", "/enrichment/settings"])
def test_a_call_that_is_overtaken_is_told_so(overtake, campaign, gm_client, path):
    address = f"/api/campaigns/{campaign.pk}{path.format(entity=make_entity(campaign, 'Ada').pk)}"
    overtake()
    response = gm_client.patch(address, {"name": "Fen", "enabled": False}, "application/json")
    assert (response.status_code, response.json()) == (404, {"error": DELETED})


def test_a_command_that_is_overtaken_is_told_so(overtake, campaign, gm, tmp_path):
    (tmp_path / "bell.md").write_text("The bell rings.")
    overtake()
    with pytest.raises(CommandError, match=DELETED):
        call_command("import_files", campaign.name, tmp_path / "bell.md", user=gm.username)


def test_a_job_that_is_overtaken_ends_quietly(transactional_db, campaign, monkeypatch, caplog):
    def write_late(run):
        delete_and_wait(run.campaign.pk)
        notify(run.campaign, "Done.")

    late = JobType("write_late", "Writing late", Lane.FILES, write_late, None)
    monkeypatch.setitem(JOB_TYPES, late.kind, late)
    Job.objects.all().delete()
    enqueue(late, campaign)

    run_jobs(campaign)

    assert not Job.objects.exists() and not [it for it in caplog.records if it.exc_info]


def is_anyone_waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity"
            " WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return cursor.fetchone()


def test_a_deletion_waits_for_a_save_and_takes_what_it_wrote(transactional_db, campaign):
    deletion = threading.Thread(target=delete_elsewhere, args=[campaign.pk])
    with changing_canon(campaign):
        deletion.start()
        wait_until(is_anyone_waiting, 30)
        make_source(campaign, "Just in time.")
    deletion.join()
    assert not Campaign.objects.exists() and not Source.unfiltered.exists()


def test_a_deletion_that_deadlocks_with_a_save_tries_again(transactional_db, campaign):
    note = make_source(campaign, "Held.")
    deletion = threading.Thread(target=delete_elsewhere, args=[campaign.pk])
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL deadlock_timeout = '10min'")  # so the deletion gives way
        Source.objects.of(campaign).filter(pk=note.pk).update(resolved=True)
        deletion.start()
        wait_until(is_anyone_waiting, 30)
        make_source(campaign, "Just in time.")
    deletion.join()
    assert not Campaign.objects.exists()
