from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from campaigns.errors import BadInput
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import Postpone, enqueue, job
from campaigns.jobs.running import Run, claim, execute, hand_back_jobs, requeue_lost_jobs
from campaigns.models import Job, Notification
from campaigns.notifications import notify
from config.services.process import wait_until
from shards.mirror import unmirrored
from tests.making import finish_jobs, make_shard

TROUBLES = {
    "crash": ZeroDivisionError(),
    "refuse": BadInput("Unfit."),
    "pause": Postpone(600, "Cap."),
}


@job("Leaving a note", lane=Lane.QUICK)
def leave_note(run, *, text="Note", trouble=None):
    if trouble:
        raise TROUBLES[trouble]
    with run.finishing():
        notify(run.campaign, text)


@job("Being interrupted", lane=Lane.QUICK)
def meet_a_shutdown(run):
    hand_back_jobs()
    with run.finishing():
        notify(run.campaign, "Too late")


def notes(campaign):
    return [note.text for note in Notification.objects.of(campaign).order_by("id")]


def next_job():
    return claim(Job.objects.filter(kind="leave_note"))


def test_a_job_is_lost_with_the_transaction_that_asked_for_it(campaign):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        enqueue(leave_note, campaign)
        raise ZeroDivisionError

    assert next_job() is None


def test_a_twin_replaces_one_that_has_not_started_and_waits_for_one_that_has(campaign):
    enqueue(leave_note, campaign, text="Replaced")
    enqueue(leave_note, campaign, text="First")
    running = next_job()
    enqueue(leave_note, campaign, text="Second")
    assert next_job() is None

    execute(running)
    execute(next_job())

    assert notes(campaign) == ["First", "Second"]


def test_only_the_current_attempt_writes_its_result(campaign):
    enqueue(leave_note, campaign)
    stalled = next_job()
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    requeue_lost_jobs()
    Job.objects.update(run_after=timezone.now())
    current = next_job()

    execute(stalled)
    assert notes(campaign) == []
    execute(current)
    assert notes(campaign) == ["Note"]


@pytest.mark.parametrize(
    ("trouble", "attempts", "reason"), [("crash", 4, "unexpected"), ("refuse", 1, "Unfit.")]
)
def test_a_job_that_keeps_failing_ends_with_a_reason_and_can_be_retried(
    api, campaign, trouble, attempts, reason
):
    failing = enqueue(leave_note, campaign, trouble=trouble)
    finish_jobs(campaign)

    failing.refresh_from_db()
    assert (failing.status, failing.attempt) == ("failed", attempts)
    assert reason in notes(campaign)[0]
    assert api.get("/jobs")["active"] == 0
    assert api.post(f"/jobs/{failing.pk}/retry")["status"] == "queued"


def test_a_postponed_job_waits_without_failing(api, campaign):
    enqueue(leave_note, campaign, trouble="pause")
    finish_jobs(campaign)

    jobs = api.get("/jobs")
    assert jobs["active"] == 1
    assert (jobs["jobs"][0]["status"], jobs["jobs"][0]["error"]) == ("waiting", "Cap.")


def test_the_sweep_runs_a_job_whose_wake_up_was_lost(worker, campaign, settings):
    settings.REDIS_URL = ""
    make_shard(campaign)

    wait_until(lambda: not unmirrored(campaign).exists(), 60)

    assert not unmirrored(campaign).exists()


def test_a_stopping_worker_hands_its_jobs_back_without_counting_a_failure(campaign):
    interrupted = Job.objects.filter(pk=enqueue(meet_a_shutdown, campaign).pk)

    execute(claim(interrupted))

    assert notes(campaign) == []
    assert claim(interrupted).failures == 0


def test_a_write_that_outlasts_the_lease_does_not_lose_the_job(campaign):
    enqueue(leave_note, campaign)
    run = Run(next_job())

    with run.writing():
        run.row.update(lease_until=timezone.now() - timedelta(seconds=1))
    requeue_lost_jobs()

    assert run.row.exists()
