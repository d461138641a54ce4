"""A backup's rows, checked against the models and written under their new ids."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.contrib.postgres.fields import ArrayField
from django.core.files import File
from django.db import connection, connections
from django.db.models import NOT_PROVIDED, JSONField
from django.utils import timezone

from campaigns.models import Campaign
from campaigns.storage import store_file
from transfer.backup.ids import NewIds
from transfer.backup.reading import Backup, Row, too_new
from transfer.backup.tables import Table


class RowRestorer:
    def __init__(self, backup: Backup, campaign: Campaign, ids: NewIds, user: User) -> None:
        self._backup, self._campaign, self._ids, self._user = backup, campaign, ids, user
        self._stored: dict[str, str] = {}

    def add(self, table: Table, rows: list[Row]) -> None:
        """By COPY, which is fast, and unlike `save` leaves timestamps as they were."""
        fields = table.fields
        if unknown := set().union(*rows) - {field.name for field in table.saved_fields}:
            raise too_new(f"the field {table.name}.{min(unknown)}")
        if any(field.name == "restored_username" for field in fields):
            for row in rows:
                if row.get("user") not in (None, self._user.username):
                    row["restored_username"] = row["user"]
        columns = [self._column(table, field, rows) for field in fields]
        quoted = connection.ops.quote_name
        names = ", ".join(quoted(str(field.column)) for field in fields)
        with (
            connection.cursor() as cursor,
            connection.wrap_database_errors,
            cursor.copy(f"COPY {quoted(table.model._meta.db_table)} ({names}) FROM STDIN") as copy,
        ):
            for values in zip(*columns, strict=True):
                copy.write_row(values)

    def _column(self, table: Table, field: Any, rows: list[Row]) -> list[Any]:
        if field.name == "campaign":
            return [self._campaign.pk] * len(rows)
        read, database = self._reader(table, field), connections["default"]
        values = (read(row[field.name]) if field.name in row else _default(field) for row in rows)
        return [field.get_db_prep_save(value, database) for value in values]

    def _reader(self, table: Table, field: Any) -> Callable[[Any], Any]:
        if field.related_model is User:
            # A name links to no account but the restorer's: here it may be somebody else's.
            own = self._user
            return lambda name: own.pk if name == own.username or not field.null else None
        if field.is_relation or field.primary_key:
            model = field.related_model or table.model
            return lambda old: None if old is None else self._ids.of(model, old)
        if field.name in table.files:
            return self._store
        checked, renumber = _checker(field), table.ids.get(field.name)
        if isinstance(renumber, type):
            return lambda value: self._ids.of_any(renumber, checked(value))
        return (lambda value: renumber(checked(value), self._ids)) if renumber else checked

    def _store(self, path: str) -> str:
        archive = self._backup.archive
        if path not in archive:
            if path and not self._backup.manifest.missing_files:
                raise ValueError(f"{path} is missing")
            return ""
        if path not in self._stored:
            with archive.open(path) as member:
                # Read once beforehand, or damage would pass for a fault of the storage.
                while member.read(1 << 20):
                    pass
                member.seek(0)
                self._stored[path] = store_file(self._campaign, File(member))
        return self._stored[path]


def _checker(field: Any) -> Callable[[Any], Any]:
    if isinstance(field, ArrayField):
        return partial(_checked_list, field, _checker(field.base_field))
    allowed = {value for value, _ in field.flatchoices}
    shape = type(field.get_default()) if isinstance(field, JSONField) and not field.null else object

    def checked(value: Any) -> Any:
        if not isinstance(value, shape) or (allowed and value and value not in allowed):
            raise ValueError(f"{field.name} cannot be {str(value)[:40]}")
        return field.to_python(value)

    return checked


def _checked_list(field: Any, check_item: Callable[[Any], Any], items: Any) -> Any:
    if items is not None and (not isinstance(items, list) or None in items):
        raise ValueError(f"{field.name} is not a list")
    return items and [check_item(item) for item in items]


def _default(field: Any) -> Any:
    """For a field that is younger than the backup."""
    if getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False):
        return timezone.now()
    if not field.has_default() and field.db_default is not NOT_PROVIDED:
        return field.db_default
    return field.get_default()
