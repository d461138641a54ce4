"""A backup's zip, which nobody vouches for, read within limits."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError

from campaigns.errors import BadInput, TooLarge
from shards.readers.document import UnreadableFile
from transfer.backup.manifest import FORMAT, MANIFEST, VERSION, Manifest
from transfer.backup.tables import TABLES, Table
from transfer.formats.archive import ZIP_ERRORS, Archive, ArchiveTooLarge, open_archive

LINE_BYTES = 32 * 1024**2
BATCH_BYTES = 2 * 1024**2
MANIFEST_BYTES = 1024**2
# Every id is held in memory, and tiny rows compress to almost nothing.
MOST_ROWS = 2_000_000

NO_BACKUP = "This is not a Canonkeep backup. To bring in notes, import them into a campaign."
TOO_LARGE = (
    f"This backup is past the limit of 2 GB, 50,000 files or {MOST_ROWS:,} rows."
    " If it is your own, use `canonkeep restore_campaign FILE --any-size`."
)

Row = dict[str, Any]
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError)


def too_new(sign: str) -> BadInput:
    return BadInput(f"This backup is from a newer Canonkeep: it has {sign[:100]}. Update first.")


def damaged(cause: str) -> BadInput:
    return BadInput(f"This backup is damaged, so nothing was restored: {cause}.")


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Whatever is wrong with the data here becomes one clear refusal."""
    try:
        yield
    except ValidationError as error:
        raise damaged(f"in {place}, {error.messages[0][:200].rstrip('.')}") from error
    except (UnreadableFile, DataError, IntegrityError, *_MALFORMED, *ZIP_ERRORS) as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        raise damaged(f"in {place}, {cause or 'the data ends early'}") from error


class Backup:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.manifest = _manifest_of(archive)
        if unknown := self.manifest.tables.keys() - {table.name for table in TABLES}:
            raise too_new(f"the table {min(unknown)}")

    def rows(self, table: Table) -> Iterator[list[Row]]:
        """In batches. A table that is younger than the backup has none."""
        count, promised = 0, self.manifest.tables.get(table.name, 0)
        for batch in self.lines(table.path):
            if (count := count + len(batch)) > promised:
                raise damaged(f"{table.path} has more rows than the manifest says")
            yield batch
        if count < promised:
            raise damaged(f"{table.path} has {count:,} rows instead of {promised:,}")

    def lines(self, path: str) -> Iterator[list[Row]]:
        if path not in self.archive:
            return
        batch, size = [], 0
        with self.archive.open(path) as member:
            while line := member.readline(LINE_BYTES + 1):
                if len(line) > LINE_BYTES:
                    raise ValueError(f"a row is over the limit of {LINE_BYTES >> 20} MB")
                batch.append(json.loads(line))
                if not isinstance(batch[-1], dict) or not batch[-1]:
                    raise ValueError("a line is not a row")
                if (size := size + len(line)) > BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch


@contextmanager
def open_backup(file: IO[bytes], *, any_size: bool = False) -> Iterator[Backup]:
    if file.read(2) != b"PK":
        raise BadInput(NO_BACKUP)
    try:
        with open_archive(file, any_size=any_size) as archive:
            backup = Backup(archive)
            if sum(backup.manifest.tables.values()) > MOST_ROWS and not any_size:
                raise TooLarge(TOO_LARGE)
            yield backup
    except ArchiveTooLarge as error:
        raise TooLarge(TOO_LARGE) from error


def _manifest_of(archive: Archive) -> Manifest:
    if MANIFEST not in archive:
        raise BadInput(NO_BACKUP)
    with blaming(MANIFEST):
        said = json.loads(archive.read(MANIFEST, MANIFEST_BYTES))
        if not isinstance(said, dict) or said.get("format") != FORMAT:
            raise BadInput(NO_BACKUP)
        if said["version"] > VERSION:
            raise too_new(f"version {said['version']} of the format, and this one reads {VERSION}")
        return Manifest.model_validate(said)
