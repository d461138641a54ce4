"""Tables, found as neighbouring rows whose gaps line up."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from shards.readers.pdf.layout import Fragment, Row

Span = tuple[float, float]
Cells = list[list[list[Fragment]]]

# In ems, between baselines.
FURTHEST_ROW = 3.2
FURTHEST_WRAPPED_LINE = 1.55
# Where the drawing order shows that a line is in the same cell, it may be set looser.
FURTHEST_LINE_OF_CELL = 2.3
OVERLAPPING_LINE = 0.9
MOST_COLUMNS = 40


def find_tables(rows: list[Row]) -> Iterator[tuple[int, int, Cells]]:
    """Each table's first row, the row after its last, and the lines of each of its cells."""
    start = free = 0
    while start < len(rows):
        if not 1 < len(rows[start]) <= MOST_COLUMNS:
            start += 1
            continue
        end, spans = _grow(rows, start)
        if sum(len(row) > 1 for row in rows[start:end]) < 2 and not _is_lone_row(rows[start]):
            start += 1
            continue
        while start > free and _wraps_above(rows[start - 1], rows[start], spans):
            start -= 1
        yield start, end, _cells(rows[start:end], spans)
        start = free = end


def _is_lone_row(row: Row) -> bool:
    """What a page break leaves of a table, as opposed to a loosely justified line."""
    return all(b.left - a.right > 2 * a.size for a, b in pairwise(row))


def _widen(spans: list[Span], row: Row) -> list[Span] | None:
    """The columns with this row in them, or None if it would run two of them together."""
    spans = list(spans)
    for f in row:
        touched = [
            at for at, (left, right) in enumerate(spans) if f.left < right and left < f.right
        ]
        if len(touched) > 1:
            return None
        if touched:
            left, right = spans[touched[0]]
            spans[touched[0]] = (min(left, f.left), max(right, f.right))
        else:
            spans.append((f.left, f.right))
    return sorted(spans) if len(spans) <= MOST_COLUMNS else None


def _grow(rows: list[Row], start: int) -> tuple[int, list[Span]]:
    spans = trial = [(f.left, f.right) for f in rows[start]]
    size, end = max(f.size for f in rows[start]), start + 1
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        drop = (row[0].y - above[0].y) / size
        new_header = (
            len(row) > 1 and _is_bold(row) and not _is_bold(above) and _is_bold(rows[start])
        )
        widened = _widen(trial, row)
        if not widened or drop > FURTHEST_ROW or row[0].size > 1.12 * size or new_header:
            break
        trial = widened
        # A short line in the first column may be the next paragraph: wait and see.
        wrapped = index == end and drop < FURTHEST_LINE_OF_CELL and row[0].order < above[-1].order
        if len(row) > 1 or row[0].left > trial[0][1] or wrapped:
            end, spans = index + 1, trial
        elif index > end + 2 or (_is_bold(row) and drop > FURTHEST_WRAPPED_LINE):
            break
    return end, spans


def _is_bold(row: Row) -> bool:
    return all(fragment.is_bold for fragment in row)


def _wraps_above(row: Row, below: Row, spans: list[Span]) -> bool:
    """The first line of a tall cell, whose neighbours are set lower."""
    drop = (below[0].y - row[0].y) / row[0].size
    drawn_later = row[0].order > below[0].order and drop < FURTHEST_LINE_OF_CELL
    hangs = row[0].left > spans[0][1] and drop < FURTHEST_WRAPPED_LINE
    return (drawn_later or hangs or drop < OVERLAPPING_LINE) and len(
        _widen(spans, row) or []
    ) == len(spans)


def _cells(rows: list[Row], spans: list[Span]) -> Cells:
    rights = [right for _, right in spans[:-1]]
    cells: Cells = []
    for row, continues in zip(rows, [False, *_continues_row(rows, spans)], strict=True):
        if not continues:
            cells.append([[] for _ in spans])
        for fragment in row:
            cells[-1][bisect_right(rights, fragment.left)].append(fragment)
    return _without_false_columns(cells)


def _continues_row(rows: list[Row], spans: list[Span]) -> Iterator[bool]:
    """For each line after the first, whether it is in the same row of cells as the line above."""
    orders = [[fragment.order for fragment in row] for row in rows]
    # A header that is reprinted on each page may be drawn after the rest.
    last_of_body = orders[-1][0]
    orders = [[-1] if at < 3 and min(o) > last_of_body else o for at, o in enumerate(orders)]
    last_drawn = list(accumulate(map(max, orders), max))
    first_drawn = list(accumulate(map(min, reversed(orders)), min))[::-1]
    by_columns = first_drawn[-1] < last_drawn[0] and len(rows) > 4
    for index, (above, row) in enumerate(pairwise(rows), start=1):
        drop = (row[0].y - above[0].y) / row[0].size
        # Cells are drawn one after another, so the lines of one row are drawn out of turn.
        interleaved = first_drawn[index] < last_drawn[index - 1] and not by_columns
        # The top line of a tall cell hangs too, but the rest of its row was drawn before it.
        in_turn = by_columns or first_drawn[index] == min(orders[index])
        hangs = row[0].left > spans[0][1] and len(row) < len(spans) and in_turn
        opened = above[-1].left < spans[0][1] and not _is_bold(above) and not _ends_row(rows, index)
        yield (
            drop < OVERLAPPING_LINE
            or (interleaved and drop < FURTHEST_LINE_OF_CELL)
            or ((hangs or opened) and drop < FURTHEST_WRAPPED_LINE)
        )


def _ends_row(rows: list[Row], index: int) -> bool:
    """Whether the line above this one was drawn as part of the row before it."""
    return index > 1 and rows[index - 1][0].order < rows[index - 2][-1].order


def _without_false_columns(cells: Cells) -> Cells:
    """A header set left over figures set right looks like two columns, each half empty."""
    column = 0
    while len(cells) > 1 and column + 1 < len(cells[0]):
        header_only = any(
            cells[0][at] and not any(row[at] for row in cells[1:]) for at in (column, column + 1)
        )
        if header_only and not any(row[column] and row[column + 1] for row in cells):
            for row in cells:
                row[column] += row.pop(column + 1)
        column += 1
    return cells
