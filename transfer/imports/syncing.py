"""A folder on this machine, linked once and read again on request."""

from pathlib import Path

from django.contrib.auth.models import User

from campaigns.errors import BadInput, Forbidden, NotFound
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import enqueue, job
from campaigns.jobs.running import Run
from campaigns.limits import storable
from campaigns.models import Campaign
from campaigns.storage import store_file
from shards.resources import access_resource
from transfer.imports.choices import Choices
from transfer.imports.previews import start_preview
from transfer.imports.receiving import fingerprints_of, packed, queue_import, readable_files
from transfer.models import Import, ImportPreview, LinkedFolder


def may_link_folders(user: User) -> bool:
    """It reads the server's disk, which no other GM may do."""
    return user.is_superuser


def linked_folder(parent: Import) -> LinkedFolder | None:
    return LinkedFolder.objects.of(parent.campaign).filter(parent=parent).first()


def linked_import_ids(campaign: Campaign) -> set[int]:
    return set(LinkedFolder.objects.of(campaign).values_list("pk", flat=True))


def preview_folder(campaign: Campaign, typed_path: str, *, user: User) -> ImportPreview:
    """The folder is linked once its preview is confirmed."""
    _check_owner(user)
    folder = _existing_folder(storable(typed_path).strip().strip("\"'"))
    with packed(readable_files(folder), folder.name) as file:
        return start_preview(campaign, file, folder=str(folder))


def start_sync(parent: Import, *, user: User) -> None:
    _check_owner(user)
    link = linked_folder(parent)
    if link is None:
        raise NotFound("This import has no linked folder.")
    _existing_folder(link.path)
    title = f"Syncing {parent.source.title}"
    enqueue(sync_folder, parent.campaign, key=parent.pk, title=title, user_id=user.pk)


def unlink_folder(parent: Import, *, user: User) -> None:
    _check_owner(user)
    LinkedFolder.objects.of(parent.campaign).filter(parent=parent).delete()


@job("Syncing a folder", lane=Lane.FILES)
def sync_folder(run: Run, *, user_id: int) -> None:
    link = LinkedFolder.objects.of(run.campaign).filter(pk=int(run.job.key)).first()
    if link is None:
        return
    name = link.parent.source.title
    with packed(readable_files(_existing_folder(link.path)), name) as file:
        fingerprints, size = fingerprints_of(file), file.size
        key = store_file(run.campaign, file)
    with run.finishing():
        queue_import(
            run.campaign,
            key,
            name=name,
            size=size,
            fingerprints=fingerprints,
            choices=Choices(**link.parent.choices),
            user=User.objects.get(pk=user_id),
            version_of=access_resource(run.campaign, link.pk),
        )


def _check_owner(user: User) -> None:
    if not may_link_folders(user):
        raise Forbidden("Only the owner of this Canonkeep can read folders on its computer.")


def _existing_folder(path: str) -> Path:
    try:
        folder = Path(path).expanduser()
        if folder.is_absolute() and folder.is_dir() and folder.resolve().name:
            return folder.resolve()
    except (OSError, RuntimeError):
        pass
    raise BadInput(
        f"There is no folder of notes at “{path[:200]}” on the computer that runs Canonkeep. "
        "Give its full path."
    )
