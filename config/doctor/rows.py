"""Jobs that nobody is doing, and rows that nothing owns."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.apps import apps
from django.db.models import Exists, ForeignKey, OuterRef
from django.utils import timezone

from campaigns.jobs.running import due, requeue_lost_jobs
from campaigns.models import Campaign, Job
from campaigns.wording import counted
from config.doctor.findings import Finding, Verdict
from shards.models import Upload

OVERDUE = timedelta(minutes=10)


def check_jobs(campaign: Campaign) -> Iterator[Finding]:
    jobs, now = Job.objects.filter(campaign=campaign), timezone.now()
    if lost := jobs.filter(status=Job.Status.RUNNING, lease_until__lt=now).count():
        text = f"{counted(lost, 'job')} stopped half-way, and no worker has taken over."
        yield Finding("jobs", Verdict.PROBLEM, text, requeue_lost_jobs)
    busy_lanes = Job.objects.filter(status=Job.Status.RUNNING, lease_until__gte=now).values("lane")
    if late := due(jobs).filter(run_after__lt=now - OVERDUE).exclude(lane__in=busy_lanes).count():
        text = f"No worker has taken {counted(late, 'waiting job')}."
        yield Finding("jobs", Verdict.PROBLEM, text, lambda: None)
    done_since = jobs.filter(kind=OuterRef("kind"), key=OuterRef("key"), id__gt=OuterRef("id"))
    for job in jobs.filter(~Exists(done_since), status=Job.Status.FAILED).order_by("-id")[:5]:
        yield Finding("jobs", Verdict.NOTE, f"{job.title} failed. {job.error}")


def check_unread_files(campaign: Campaign) -> Iterator[Finding]:
    stuck = Upload.objects.of(campaign).filter(state=Upload.State.PROCESSING)
    stuck = stuck.filter(~Exists(Job.objects.filter(campaign=campaign, status__in=Job.ACTIVE)))
    if count := stuck.count():
        error = "Its reading was interrupted. Upload it again."
        repair = partial(stuck.update, state=Upload.State.FAILED, error=error)
        yield Finding(
            "jobs", Verdict.PROBLEM, f"No job is reading {counted(count, 'file')}.", repair
        )


def check_orphaned_rows() -> Iterator[Finding]:
    """Only tables that are written in bulk can have any: they go without foreign keys."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if not isinstance(field, ForeignKey) or field.db_constraint or field.null:  # type: ignore[attr-defined]
                continue
            owner = field.target_field.model._base_manager.filter(pk=OuterRef(field.attname))
            orphans = model._base_manager.filter(~Exists(owner))
            if count := orphans.count():
                text = f"{model._meta.db_table} has {counted(count, 'row')} with no {field.name}."
                yield Finding("orphans", Verdict.PROBLEM, text, orphans.delete)
