"""What a backup says about itself."""

from datetime import datetime

from pydantic import BaseModel, NonNegativeInt

MANIFEST = "manifest.json"
FORMAT = "canonkeep-backup"
# Adding a table, or a field with a default, needs no new version. Any other change does.
VERSION = 1


class Seat(BaseModel):
    username: str
    role: str
    character: int | None = None


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    created_at: datetime
    name: str
    members: list[Seat] = []
    tables: dict[str, NonNegativeInt]  # the number of rows in each
    missing_files: int = 0  # that storage no longer had
