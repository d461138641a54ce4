"""A CSV or XLSX list of characters, places or other things: one entity for each row."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime, time
from itertools import islice
from pathlib import PurePosixPath
from typing import IO

from shards.readers.document import UnreadableFile
from shards.readers.labels import is_secret_label
from shards.readers.syntax import table_markdown
from transfer.formats.bundle import Alias, Bundle, Field, Note, Target, Visibility
from transfer.formats.loose_json import string
from transfer.formats.markup import clean_name, paragraphs, secret_block
from transfer.formats.visibility import answer, marked_visibility
from transfer.formats.vocabulary import (
    ENTITY_KINDS,
    EVIDENT_LABELS,
    KINDS,
    PROPERTIES,
    RELATIONSHIPS,
    fold,
    look_up,
)

MAX_ROWS, MAX_COLUMNS = 20_000, 200
SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 20
NOTHING = {"", "-", "–", "—", "n/a", "none", "null", "?", "#n/a"}
TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt")
Rows = list[list[str]]


def looks_like_list(text: str) -> bool:
    """For a file whose name does not say that it is a table."""
    try:
        rows = _split(text[:20_000].rpartition("\n")[0])
    except UnreadableFile:
        return False
    if not (header := _find_header(rows)) or not rows[header[0]][0]:
        return False
    body = [row for row in rows[header[0] :] if any(row)]
    return len(body) > 2 and len(body[0]) > 1 and len({len(row) for row in body}) == 1


def read_csv(text: str, path: str) -> Bundle:
    rows = _split(text)
    if not any(map(any, rows)):
        raise UnreadableFile("This list is empty.")
    return _read_sheet(rows, path, PurePosixPath(path).stem, Bundle(["CSV list"]))


def read_xlsx(file: IO[bytes], path: str) -> Bundle:
    import openpyxl  # Slow to load, and every import would pay for it.

    sheets = []
    try:
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            # Some programs record a sheet's size wrongly.
            sheet.reset_dimensions()
            cells = sheet.iter_rows(values_only=True, max_col=MAX_COLUMNS)
            sheets.append((sheet.title, sheet.sheet_state != "visible", _filled_rows(cells)))
    except (UnreadableFile, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise UnreadableFile("This workbook is damaged. Save it again, or as CSV.") from error
    bundle = Bundle(["XLSX list"])
    for title, is_hidden, rows in sheets:
        if any(map(any, rows)):
            is_default = re.fullmatch(r"[^\W\d]+ ?\d", title)
            name = PurePosixPath(path).stem if is_default and not bundle.notes else title
            before = len(bundle.notes)
            _read_sheet(rows, path, name, bundle)
            if is_hidden or is_secret_label(title):
                for note in bundle.notes[before:]:
                    note.visibility = "secret"
    if not bundle.notes and not bundle.skipped:
        raise UnreadableFile("This workbook is empty.")
    return bundle


def _split(text: str) -> Rows:
    """Split by whichever separator gives a header, and then the most columns."""
    separators = SEPARATORS
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        separators, text = declared[1], text[declared.end() :]

    def reader(separator: str) -> Iterable[list[str]]:
        lines = io.StringIO(text)
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> tuple[bool, int]:
        rows = _filled_rows(islice(reader(separator), ROWS_ABOVE_HEADER))
        header = _find_header(rows)
        return bool(header), len(rows[header[0]]) if header else sum(map(len, rows))

    try:
        separator = max(separators, key=fit)
        rows = _filled_rows(reader(separator))
    except (csv.Error, ValueError) as error:
        raise UnreadableFile(f"This list cannot be split into cells: {error}.") from error
    last = next((row for row in reversed(rows) if any(row)), [""])[-1:]
    if text.count('"') % 2 and "\n" in "".join(last):
        raise UnreadableFile(
            f"A quotation mark in row {len(rows)} is never closed, so later rows run into it."
        )
    return rows


def _filled_rows(rows: Iterable[Iterable[object]]) -> Rows:
    kept: Rows = []
    for row in rows:
        cells = [_cell(value) for value in islice(row, MAX_COLUMNS)]
        if len(kept) < MAX_ROWS:
            kept.append(cells if any(cells) else [])
        elif any(cells):
            raise UnreadableFile(f"This list has more than {MAX_ROWS:,} rows. Split it.")
    return kept


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return string(str(value).replace("\xa0", " "))


def _find_header(rows: Rows) -> tuple[int, int] | None:
    """The header's row and its name column. A title above it, even `NPCs`, has fewer cells."""
    candidates = []
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        columns = [(rank, n) for n, cell in enumerate(row) if (rank := _name_rank(cell))]
        if columns:
            rank, column = min(columns)
            candidates.append((sum(map(bool, row)) < 2, rank, index, column))
    if not candidates:
        return None
    is_alone, _, index, column = min(candidates)
    if is_alone and all(sum(map(bool, row)) > 1 for row in rows[index + 1 :][:5] if row):
        return None
    return index, column


def _name_rank(cell: str) -> int:
    """How surely a header names the rows: 1 is surest, and 0 is not at all."""
    kind = look_up(KINDS, re.sub(r"(?i)\bnames?\b", "", cell))
    if fold(cell) in ("name", "names") or (kind and "name" in fold(cell)):
        return 2 if fold(cell) == "player name" else 1
    if look_up(PROPERTIES, cell) == "name":
        return 4 if fold(cell) == "title" else 2
    return 3 if kind in ENTITY_KINDS and fold(cell) not in EVIDENT_LABELS else 0


def _read_sheet(rows: Rows, path: str, title: str, bundle: Bundle) -> Bundle:
    if not (found := _find_header(rows)):
        bundle.warnings.append(f"{title} has no Name column, so it is kept as one table.")
        text = _as_table(rows)
        bundle.notes.append(Note(f"{path}#{title}", clean_name(title), text, standing="reference"))
        return bundle
    index, name_column = found
    header = rows[index]
    above = [cell for row in rows[:index] for cell in row]
    hints = fold(" ".join([header[name_column], title, *above, PurePosixPath(path).stem])).split()
    kinds = [kind for word in hints if (kind := look_up(KINDS, word)) in ENTITY_KINDS]
    is_places = any(fold(cell) in ("population", "terrain", "climate") for cell in header)
    default_kind = kinds[0] if kinds else "location" if is_places else "character"
    for number, row in enumerate(rows[index + 1 :], index + 2):
        if not row or row == header:
            continue
        cells = dict(enumerate(row))
        name = clean_name(cells.pop(name_column, ""))
        if fold(name) in TOTALS or any(fold(cell) in TOTALS for cell in row[:1]):
            bundle.skip(f"{title}, row {number}", "It is a total.")
            continue
        if name.lower() in NOTHING:
            bundle.skip(f"{title}, row {number}", "It has no name.")
            continue
        note = Note(f"{path}#{title}#{fold(name)}", name, "", clean_name(title), default_kind)
        for column, value in cells.items():
            if value.lower() not in NOTHING:
                label = "".join(header[column : column + 1]) or f"Column {column + 1}"
                _read_cell(note, " ".join(label.split()).rstrip(":"), value)
        bundle.notes.append(note)
    if not any(rows[index + 1 :]):
        bundle.skip(title, "It has a header, but no rows.")
    return bundle


def _read_cell(note: Note, label: str, value: str) -> None:
    meaning = look_up(PROPERTIES, label)
    listed = [part.strip() for part in re.split(r"[,;\n]", value) if part.strip()]
    if meaning == "aliases":
        note.aliases += [Alias(alias) for alias in listed]
    elif meaning == "tags":
        note.tags += listed
    elif meaning == "description":
        note.text = paragraphs([value, note.text])
    elif meaning == "kind" and look_up(KINDS, value) in ENTITY_KINDS:
        note.kind = look_up(KINDS, value)
    elif meaning in ("publish", "visibility") or (
        is_secret_label(label) and answer(value) is not None
    ):
        note.visibility = marked_visibility({label: [value]}) or note.visibility
    elif look_up(RELATIONSHIPS, label):
        targets = tuple(Target(clean_name(name)) for name in listed if len(name.split()) <= 6)
        note.fields.append(Field(label, value, targets=targets))
    elif is_secret_label(label) or len(value) > 200:
        note.text = paragraphs([note.text, secret_block(value, label)])
    else:
        is_evident = fold(label) in EVIDENT_LABELS or meaning in ("kind", "name")
        visibility: Visibility = "unmarked" if is_evident else "secret"
        note.fields.append(Field(label, value, visibility))


def _as_table(rows: Rows) -> str:
    filled = [[" ".join(cell.split()) for cell in row] for row in rows if row]
    width = max(max(n for n, cell in enumerate(row, 1) if cell) for row in filled)
    return table_markdown([row[:width] for row in filled])
