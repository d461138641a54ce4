"""Whether storage holds the mirror and the uploads that the database describes."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.core.files.storage import default_storage

from campaigns.jobs.queue import enqueue
from campaigns.models import Campaign
from campaigns.storage import delete_folder, storage_folders
from campaigns.wording import counted
from config.doctor.findings import Finding, Verdict
from shards.mirror import BATCH_SHARDS, sync_mirror
from shards.models import MirrorFile, Shard, Upload
from shards.models.gate import with_text

READERS = 8  # a bucket answers slowly, but many requests at once


def check_mirror(campaign: Campaign) -> Iterator[Finding]:
    strays = set(_files_under(storage_folders(campaign.pk)[0]))
    wrong = []
    ids = list(Shard.unfiltered.filter(campaign=campaign).values_list("id", flat=True))
    with ThreadPoolExecutor(READERS) as pool:
        for at in range(0, len(ids), BATCH_SHARDS):
            shards = list(with_text(Shard.unfiltered.filter(id__any=ids[at : at + BATCH_SHARDS])))
            paths = [shard.path for shard in shards]
            strays.difference_update(paths)
            texts = pool.map(_mirrored_text, paths)
            wrong += [s.pk for s, text in zip(shards, texts, strict=True) if text != s.text]

    def write_again() -> None:
        MirrorFile.objects.filter(shard_id__any=wrong).update(edition=0)
        enqueue(sync_mirror, campaign)

    if wrong:
        text = f"The file is missing or out of date for {counted(len(wrong), 'shard')}."
        yield Finding("mirror", Verdict.PROBLEM, text, write_again)
    if strays:
        text = f"No shard owns {counted(len(strays), 'file')}, such as {min(strays)}."
        yield Finding("mirror", Verdict.PROBLEM, text, partial(_delete_strays, campaign, strays))


def check_uploads(campaign: Campaign) -> Iterator[Finding]:
    for upload in Upload.objects.of(campaign).exclude(key=""):
        if not default_storage.exists(upload.key):
            text = f"The original of {upload.file_name} is gone. Upload it again; its shards stay."
            yield Finding("storage", Verdict.PROBLEM, text)


def check_orphaned_folders() -> Iterator[Finding]:
    mirrors, uploads = (folder.partition("/")[0] for folder in storage_folders(0))
    found = [(root, name) for root in (mirrors, uploads) for name in _listing(root)[0]]
    known = {str(pk) for pk in Campaign.objects.values_list("pk", flat=True)}
    for root, name in found:
        folder = f"{root}/{name}"
        if name in known or not any(_files_under(folder)):
            continue
        if root == mirrors:
            text = f"{folder} mirrors no campaign."
            yield Finding("orphans", Verdict.PROBLEM, text, partial(delete_folder, folder))
        else:
            # Not derived: after a restore these may be the only copies.
            text = f"{folder} holds the uploads of no campaign. Delete it if you need none of them."
            yield Finding("orphans", Verdict.NOTE, text)


def _delete_strays(campaign: Campaign, strays: set[str]) -> None:
    # A shard may have come to own one of them since the check.
    shards = Shard.unfiltered.filter(campaign=campaign).select_related("source")
    for path in strays.difference(shard.path for shard in shards.defer("source__text").iterator()):
        default_storage.delete(path)


def _mirrored_text(path: str) -> str | None:
    try:
        with default_storage.open(path) as file:
            document = json.load(file)
        return document.get("payload", document)["text"]
    except (FileNotFoundError, ValueError, LookupError, AttributeError, TypeError):
        return None


def _files_under(folder: str) -> Iterator[str]:
    folders, files = _listing(folder)
    yield from (f"{folder}/{name}" for name in files if not name.startswith("."))
    for name in folders:
        yield from _files_under(f"{folder}/{name}")


def _listing(folder: str) -> tuple[list[str], list[str]]:
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
