"""Editing a table that was cut in two because some of its columns are doubtful.

Each half has only some of a row's cells, and both have the first, so an edit of one half changes
its own cells and must leave the row's name for the other.
"""

import re
from dataclasses import dataclass

from prose.alignment import align
from shards.cutting.doubtful_blocks import halves_of
from shards.readers.doubt import cells_of
from shards.readers.syntax import TABLE_RULE

_ROWS = re.compile(r"^.*\|.*(?:\n.*\|.*)+", re.M)
Row = list[str]


@dataclass
class _Table:
    written: str
    header: Row
    rule: Row
    rows: list[Row]

    @property
    def markdown(self) -> str:
        return "\n".join(f"| {' | '.join(it)} |" for it in (self.header, self.rule, *self.rows))


def with_split_tables_edited(written: str, old: str, new: str) -> tuple[str, str, str] | None:
    """The source with the edits of such tables made, and the passage's two texts without them.

    None if one of the edits cannot be made there.
    """
    splits = [(it, half) for it in _tables_in(written) for half in halves_of(it.header)]
    for before in _tables_in(old):
        found = [(whole, half) for whole, half in splits if _is_half(before, whole, half)]
        if not found:
            continue
        whole, half = found[0]
        after = _successor(before, old, new)
        if after and {len(row) for row in (after.header, *after.rows)} != {len(half)}:
            return None
        if not after and any(row[0] and f"| {row[0]} |" in new for row in before.rows):
            return None
        if not after or (after.header, after.rows) != (before.header, before.rows):
            _edit(whole, half, before, after)
            markdown = whole.markdown if whole.rows else ""
            written, whole.written = written.replace(whole.written, markdown, 1), markdown
        old, new = old.replace(before.written, "", 1), _without(new, after)
    return written, old, new


def _tables_in(text: str) -> list[_Table]:
    tables = []
    for found in _ROWS.finditer(text):
        lines = found[0].split("\n")
        if at := next((at for at, line in enumerate(lines) if TABLE_RULE.match(line)), 0):
            header, rule, *rows = ([it.strip() for it in cells_of(row)] for row in lines[at - 1 :])
            rows = [row + [""] * (len(header) - len(row)) for row in rows]
            tables.append(_Table("\n".join(lines[at - 1 :]), header, rule, rows))
    return tables


def _cells(row: Row, columns: list[int]) -> Row:
    return [row[at] for at in columns]


def _is_half(part: _Table, whole: _Table, columns: list[int]) -> bool:
    rows = [_cells(row, columns) for row in whole.rows]
    return part.header == _cells(whole.header, columns) and all(it in rows for it in part.rows)


def _successor(before: _Table, old: str, new: str) -> _Table | None:
    """The table with the same header, or else the one in its place."""
    olds, news = _tables_in(old), _tables_in(new)
    in_its_place = news[0] if len(olds) == len(news) else None
    return next((it for it in news if it.header == before.header), in_its_place)


def _without(text: str, table: _Table | None) -> str:
    return text.replace(table.written, "", 1) if table else text


def _edit(whole: _Table, half: list[int], before: _Table, after: _Table | None) -> None:
    news = after.rows if after else []
    kins = align(*([" | ".join(row) for row in rows] for rows in (before.rows, news)))
    heirs = {kin.old: news[at] for at, kin in kins.items()}
    # Other words in a row's place are another row, which must not take over the other half's cells.
    heirs = {at: row for at, row in heirs.items() if set(row) & set(before.rows[at]) - {""}}
    unmatched, emptied = list(whole.rows), []
    for at, was in enumerate(before.rows):
        row = next(it for it in unmatched if _cells(it, half) == was)
        unmatched = [it for it in unmatched if it is not row]
        _set(row, half, heirs.get(at) or [was[0], *[""] * (len(half) - 1)])
        emptied += [] if at in heirs or any(row[1:]) else [row]
    whole.rows = [row for row in whole.rows if all(row is not it for it in emptied)]
    for added in (row for row in news if row not in heirs.values()):
        whole.rows.append([""] * len(whole.header))
        _set(whole.rows[-1], half, added)
    if after:
        _set(whole.header, half, after.header)
    elif half in halves_of(whole.header)[1:]:
        _drop_if_empty(whole, half[1:])


def _drop_if_empty(whole: _Table, columns: list[int]) -> None:
    if not any(row[at] for row in whole.rows for at in columns):
        for row in (whole.header, whole.rule, *whole.rows):
            row[:] = [cell for at, cell in enumerate(row) if at not in columns]


def _set(row: Row, columns: list[int], cells: Row) -> None:
    for at, cell in zip(columns, cells, strict=True):
        row[at] = cell
