"""Declaring jobs and asking for them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from campaigns.errors import Conflict, NotFound
from campaigns.jobs.broker import wake
from campaigns.jobs.lanes import SLOTS, Lane
from campaigns.limits import parse_id
from campaigns.models import Campaign, Job


class Postpone(Exception):
    """Raised by a job to wait, with a reason that the GM can read. It is not a failure."""

    def __init__(self, seconds: float, reason: str = "") -> None:
        super().__init__(reason)
        self.seconds = seconds


@dataclass(frozen=True)
class JobType:
    kind: str
    title: str
    lane: Lane
    handler: Callable[..., None]
    on_failure: Callable[[Job], None] | None


JOB_TYPES: dict[str, JobType] = {}


def job(
    title: str, *, lane: Lane, on_failure: Callable[[Job], None] | None = None
) -> Callable[[Callable[..., None]], JobType]:
    """Declare `def handler(run: Run, **arguments)`. Its name is stored, so it must not change."""

    def declare(handler: Callable[..., None]) -> JobType:
        JOB_TYPES[handler.__name__] = JobType(handler.__name__, title, lane, handler, on_failure)
        return JOB_TYPES[handler.__name__]

    return declare


@transaction.atomic(savepoint=False)
def enqueue(
    job_type: JobType,
    campaign: Campaign,
    *,
    key: object = "",
    title: str = "",
    delay: float = 0,
    **arguments: Any,
) -> Job:
    """Write a job in the caller's transaction.

    Jobs of one type, campaign and key are twins. They never run together, and a twin that has
    not started is replaced, its delay included, which debounces.
    """
    twins = Job.objects.filter(
        campaign=campaign, kind=job_type.kind, key=str(key), status=Job.Status.QUEUED
    )
    # The lock keeps workers off the twin until they can see the caller's changes.
    queued = twins.select_for_update(skip_locked=True).first() or Job(
        campaign=campaign, kind=job_type.kind, key=str(key), lane=job_type.lane
    )
    queued.title = (title or job_type.title)[:300]
    queued.arguments = arguments
    queued.run_after = timezone.now() + timedelta(seconds=delay)
    queued.save()
    if not delay:
        _wake_after_commit(job_type.lane)
    return queued


def access_job(campaign: Campaign, job_id: object) -> Job:
    found = Job.objects.filter(campaign=campaign, pk=parse_id(job_id)).first()
    if found is None:
        raise NotFound("There is no such job in this campaign.")
    return found


@transaction.atomic
def retry_job(failed: Job) -> None:
    """Run a failed job again, or a waiting one now."""
    again = Job.objects.filter(pk=failed.pk, status__in=[Job.Status.FAILED, Job.Status.QUEUED])
    if not again.update(status=Job.Status.QUEUED, failures=0, error="", run_after=timezone.now()):
        raise Conflict("This job is running or has finished.")
    _wake_after_commit(failed.lane)


def _wake_after_commit(lane: str) -> None:
    # A bulk action enqueues the same twin many times; a lane needs no more wake-ups than slots.
    pending = transaction.get_connection().run_on_commit
    if sum(getattr(entry[1], "lane", None) == lane for entry in pending) < SLOTS[lane]:
        transaction.on_commit(_WakeUp(lane))


@dataclass(frozen=True)
class _WakeUp:
    lane: str

    def __call__(self) -> None:
        wake(self.lane)
