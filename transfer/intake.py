"""The one door for files, from the browser, the API and the command line."""

from pathlib import Path

from django.contrib.auth.models import User
from django.core.files import File

from campaigns.errors import TooLarge
from campaigns.limits import checked_choice, checked_file_size
from campaigns.models import Campaign, Standing
from campaigns.storage import store_file
from shards.models import Upload
from shards.readers.document import UnreadableFile
from shards.readers.text import opening_text
from shards.resources import add_resource, resource_name
from transfer.formats.archive import ArchiveTooLarge
from transfer.formats.recognition import recognise
from transfer.formats.sessions import OPENING_SIZE, is_session_file
from transfer.imports.receiving import (
    earlier_choices,
    fingerprints_of,
    packed,
    readable_files,
    start_import,
)


def receive_file(
    campaign: Campaign,
    file: File,
    *,
    user: User,
    approve: bool = False,
    standing: str | None = None,
    name: str | None = None,
) -> Upload:
    """A document is cut into passages. A file with structure is imported, with no preview."""
    checked_file_size(file.size)
    name = resource_name(name or file.name or "")
    if _has_structure(file, name) or (_is_a_session(file, name) and not standing):
        return _import(campaign, file, name, user=user, approve=approve, standing=standing)
    return add_resource(campaign, file, user=user, approve=approve, standing=standing, name=name)


def receive_folder(
    campaign: Campaign,
    folder: Path,
    *,
    user: User,
    approve: bool = False,
    standing: str | None = None,
) -> Upload:
    name = resource_name(folder.resolve().name)
    with packed(readable_files(folder), name) as file:
        return _import(campaign, file, name, user=user, approve=approve, standing=standing)


def _is_a_session(file: File, name: str) -> bool:
    """As a mere document, `Session 4.md` would have its plans and its play alike taken for lore."""
    opening = opening_text(file.read(OPENING_SIZE))
    file.seek(0)
    return is_session_file(name, opening)


def _has_structure(file: File, name: str) -> bool:
    try:
        return bool(recognise(file, name))
    except ArchiveTooLarge as error:
        raise TooLarge(str(error)) from error
    except UnreadableFile:
        # A zip that cannot be opened: its import fails with the cause, like any other bad file.
        return True


def _import(
    campaign: Campaign, file: File, name: str, *, user: User, approve: bool, standing: str | None
) -> Upload:
    fingerprints = fingerprints_of(file)
    choices = earlier_choices(campaign, name, fingerprints)
    choices.approve = approve
    if standing:
        choices.standing = checked_choice(standing, Standing.values, what="The standing")
    key = store_file(campaign, file)
    return start_import(
        campaign,
        key,
        name=name,
        size=file.size,
        fingerprints=fingerprints,
        choices=choices,
        user=user,
    )
