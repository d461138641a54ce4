"""Keeps one JSON file for each shard in storage, in the folder of its status."""

import json
from collections.abc import Iterable
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, QuerySet

from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import job
from campaigns.jobs.running import Run, Superseded
from campaigns.models import Campaign
from campaigns.storage import delete_folder, storage_errors, storage_folders
from campaigns.viewpoints import gm_viewpoint
from shards.models import Decision, MirrorFile, Shard, Status
from shards.models.gate import with_text
from shards.presenting import shards_out

BATCH_SHARDS = 200


def unmirrored(campaign: Campaign) -> QuerySet[Shard]:
    current = MirrorFile.objects.filter(shard_id=OuterRef("id"), edition=OuterRef("edition"))
    return Shard.unfiltered.filter(~Exists(current), campaign=campaign)


def orphaned_files(campaign: Campaign) -> QuerySet[MirrorFile]:
    shard = Shard.unfiltered.filter(id=OuterRef("shard_id"))
    return MirrorFile.objects.filter(~Exists(shard), campaign=campaign)


@job("Updating the storage mirror", lane=Lane.MIRROR)
def sync_mirror(run: Run) -> None:
    try:
        for orphan in orphaned_files(run.campaign):
            _remove(orphan.paths)
            orphan.delete()
        due = list(unmirrored(run.campaign).order_by("id").values_list("id", flat=True))
        for at in range(0, len(due), BATCH_SHARDS):
            run.progress(at, len(due))
            _mirror_batch(run, due[at : at + BATCH_SHARDS])
    except Superseded:
        if not Campaign.objects.filter(pk=run.campaign.pk).exists():
            delete_folder(storage_folders(run.campaign.pk)[0])
        raise


def _mirror_batch(run: Run, shard_ids: list[int]) -> None:
    shards = list(with_text(Shard.unfiltered.filter(id__any=shard_ids)))
    files = MirrorFile.objects.in_bulk(shard_ids)
    for shard in shards:
        blank = MirrorFile(shard_id=shard.pk, campaign=run.campaign, paths=[])
        file = files.setdefault(shard.pk, blank)
        file.paths, file.edition = sorted({*file.paths, shard.path}), 0
    # A path is noted before it is written, so that a crash leaves no file that nobody knows of.
    _save(run, files)
    documents = _documents(run.campaign, shards)
    in_use = {shard.path for shard in shards}
    for shard in shards:
        _write(shard.path, documents[shard.pk])
        _remove(set(files[shard.pk].paths) - in_use)
        files[shard.pk].paths, files[shard.pk].edition = [shard.path], shard.edition
    _save(run, files)


def _save(run: Run, files: dict[int, MirrorFile]) -> None:
    with run.writing():
        MirrorFile.objects.bulk_create(
            files.values(),
            update_conflicts=True,
            unique_fields=["shard_id"],
            update_fields=["paths", "edition"],
        )


def _documents(campaign: Campaign, shards: list[Shard]) -> dict[int, dict[str, Any]]:
    presented = shards_out(shards, gm_viewpoint(campaign))
    documents = {int(out.id): out.model_dump(mode="json", by_alias=True) for out in presented}
    rejected = [shard.pk for shard in shards if shard.status == Status.REJECTED]
    decisions = Decision.unfiltered.filter(shard__any=rejected, outcome=Status.REJECTED)
    for decision in decisions.order_by("shard_id", "-id").distinct("shard_id"):
        documents[decision.shard_id] = {
            "rejectedAt": decision.created_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "reason": decision.reason,
            "payload": documents[decision.shard_id],
        }
    return documents


def _write(path: str, document: dict[str, Any]) -> None:
    with storage_errors():
        data = json.dumps(document, ensure_ascii=False, indent=2).encode()
        default_storage.save(path, ContentFile(data))


def _remove(paths: Iterable[str]) -> None:
    with storage_errors():
        for path in paths:
            default_storage.delete(path)
