"""Every check, in an order in which their repairs also work."""

from collections.abc import Iterator
from dataclasses import replace

from campaigns.canon_lock import current_revision
from campaigns.errors import Unavailable
from campaigns.jobs.lanes import Lane
from campaigns.models import Campaign, Job
from campaigns.storage import storage_errors
from config.doctor import files, index, rows, services, texts
from config.doctor.findings import Finding, Verdict

ALL_IS_WELL = {
    "index": "Keywords and vectors match the shards.",
    "mirror": "Every shard has its file, and there are no others.",
    "jobs": "None is stuck.",
    "orphans": "There are none.",
    "texts": "Canon says what its sources do.",
}


def examine() -> list[Finding]:
    [storage] = services.check_storage()
    has_storage = storage.verdict == Verdict.OK
    findings = [
        *services.check_database(),
        *services.check_queue(),
        storage,
        *services.check_embedding_model(),
        *services.check_rerankers(),
        *services.check_parsers(),
        *services.check_chat_model(),
        *rows.check_orphaned_rows(),
        *(files.check_orphaned_folders() if has_storage else ()),
    ]
    if not has_storage:
        findings.append(Finding("mirror", Verdict.NOTE, "Not checked, as storage is not working."))
    for campaign in Campaign.objects.order_by("id"):
        found = _examine_campaign(campaign, has_storage)
        findings += [replace(finding, text=f"{campaign.name}: {finding.text}") for finding in found]
    mentioned = {finding.subject for finding in findings}
    return findings + [
        Finding(subject, Verdict.OK, text)
        for subject, text in ALL_IS_WELL.items()
        if subject not in mentioned
    ]


def _examine_campaign(campaign: Campaign, has_storage: bool) -> Iterator[Finding]:
    yield from rows.check_jobs(campaign)
    yield from rows.check_unread_files(campaign)
    yield from texts.check_texts(campaign)
    was_busy = _is_busy(campaign)
    derived = [*index.check_keywords(campaign), *index.check_vectors(campaign)]
    if has_storage:
        try:
            with storage_errors():
                derived += [*files.check_mirror(campaign), *files.check_uploads(campaign)]
        except Unavailable as error:
            yield Finding("mirror", Verdict.PROBLEM, str(error))
    # What is derived lags behind while the campaign is changing, and that is no fault.
    if was_busy or _is_busy(campaign) or current_revision(campaign) != campaign.revision:
        for finding in derived:
            yield replace(finding, verdict=Verdict.NOTE, text=f"{finding.text} Jobs are under way.")
    else:
        yield from derived


def _is_busy(campaign: Campaign) -> bool:
    return (
        Job.objects.filter(campaign=campaign, status__in=Job.ACTIVE)
        .exclude(lane=Lane.MODEL)
        .exists()
    )
