"""A page's columns in reading order, told from a table's by their prose and drawing order."""

from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from shards.readers.pdf.layout import Fragment, Row, rows_of, usual_size

MOST_GUTTERS_TRIED = 6
DEEPEST_SPLIT = 4
WIDEST_INSET = 30


def find_columns(
    fragments: list[Fragment], depth: int = 0
) -> tuple[list[list[Row]], list[Fragment]]:
    """The rows of each column, and the notes in the margin."""
    rows = rows_of(fragments)
    best: list[tuple[str, list[Fragment]]] = []
    most = 0
    for gutter in _gutters(fragments) if depth < DEEPEST_SPLIT else []:
        parts = _split_at(rows, gutter)
        parted = sum(len(f.text) for kind, part in parts if kind != "across" for f in part)
        if parted > most:
            best, most = parts, parted
    if not best:
        return [rows] if rows else [], []
    columns, notes = [], []
    for kind, part in best:
        if kind == "margin":
            notes += part
        else:
            inner_columns, inner_notes = find_columns(part, depth + 1)
            columns += inner_columns
            notes += inner_notes
    return columns, notes


def _gutters(fragments: list[Fragment]) -> list[float]:
    """Left edges that have other text wholly to their left, the best supported first."""
    first_end = min((f.right for f in fragments), default=0)
    weights: Counter[int] = Counter()
    for fragment in fragments:
        if fragment.left > first_end:
            weights[int(fragment.left)] += len(fragment.text)
    edges = [left for left, weight in weights.most_common(MOST_GUTTERS_TRIED) if weight > 12]
    # The commonest edge may be a box's or a list's, set in from its column's own.
    return list(dict.fromkeys(_least_crossed(fragments, edge) for edge in edges))


def _least_crossed(fragments: list[Fragment], edge: int) -> float:
    near = {int(f.left) - 1 for f in fragments if edge - WIDEST_INSET < f.left < edge + 1}
    return min(sorted(near), key=lambda x: sum(f.left < x < f.right for f in fragments))


def _split_at(rows: list[Row], gutter: float) -> list[tuple[str, list[Fragment]]]:
    """Text that crosses the gutter parts the page into bands, each of which is judged alone."""
    parts: list[tuple[str, list[Fragment]]] = []

    def keep_across(some: list[Row]) -> None:
        if not parts or parts[-1][0] != "across":
            parts.append(("across", []))
        parts[-1][1].extend(fragment for row in some for fragment in row)

    done = 0
    for crosses, group in groupby(rows, lambda row: any(f.left < gutter < f.right for f in row)):
        band = list(group)
        done += len(band)
        tail = _lead_in(band, rows[done], gutter) if not crosses and done < len(rows) else 0
        body = [fragment for row in band[: len(band) - tail] for fragment in row]
        left, right = [f for f in body if f.left < gutter], [f for f in body if f.left >= gutter]
        if crosses or not left or not right:
            keep_across(band)
            continue
        if _is_margin(right, left) or _is_margin(left, right):
            note, text = (right, left) if _is_margin(right, left) else (left, right)
            parts += [("column", text), ("margin", note)]
        elif _are_columns(left, right):
            parts += [("column", left), ("column", right)]
        else:
            tail = len(band)
        keep_across(band[len(band) - tail :])
    return parts


def _lead_in(band: list[Row], below: Row, gutter: float) -> int:
    """A short heading under the columns belongs to the full-width text that follows it."""
    if len(band) < 3 or band[-1][-1].left >= gutter:
        return 0
    return int(band[-1][0].y - band[-2][0].y > 1.1 * (below[0].y - band[-1][0].y))


def _width(fragments: list[Fragment]) -> float:
    return max(f.right for f in fragments) - min(f.left for f in fragments)


def _is_margin(note: list[Fragment], text: list[Fragment]) -> bool:
    smaller = usual_size(note) < 0.92 * usual_size(text)
    return smaller and _width(note) < 0.65 * _width(text) and _prose_share(text) > 0.25


def _prose_share(fragments: list[Fragment]) -> float:
    """How many of the rows are a full line of words."""
    full, rows = 0.7 * _width(fragments), len({round(f.y) for f in fragments})
    return sum(f.right - f.left > max(full, 9 * f.size) for f in fragments) / rows


def _are_columns(left: list[Fragment], right: list[Fragment]) -> bool:
    top = max(min(f.y for f in side) for side in (left, right))
    bottom = min(max(f.y for f in side) for side in (left, right))
    if top > bottom + 2 * left[0].size:
        return False
    drawn = sorted([(f.order, 0) for f in left] + [(f.order, 1) for f in right])
    switches = sum(one[1] != other[1] for one, other in pairwise(drawn))
    fewest, most = sorted((len(left), len(right)))
    if most >= 6 and switches <= 1 + fewest // 8 and median(len(f.text) for f in left) > 6:
        return True
    wraps = all(any(f.text[0].islower() for f in side[1:]) for side in (left, right))
    if switches == 1 and wraps:
        return True
    return _is_prose_side_by_side(left, right)


def _is_prose_side_by_side(left: list[Fragment], right: list[Fragment]) -> bool:
    """Drawn line by line across the page, only prose on both sides is not a table."""
    width, next_edge = _width(left), min(f.left for f in right)
    right = [f for f in right if f.left < next_edge + 0.8 * width]  # There may be a third column.
    if len(left) < 3 or _prose_share(left) < 0.55:
        return False
    if len(left) > 3 * len(right):
        return _width(right) > 0.4 * width and _runs_on(left)
    alike = 0.6 < _width(right) / width < 1 / 0.6
    return alike and _prose_share(right) >= 0.55 and _runs_on(left) and _runs_on(right)


def _runs_on(lines: list[Fragment]) -> bool:
    """Prose wraps in mid-sentence, or is at least long and set close. Cells each start afresh."""
    wraps = sum(not line.text[0].isupper() or line.text[-1].islower() for line in lines)
    drops = [(below.y - above.y) / below.size for above, below in pairwise(lines)]
    set_close = len(lines) >= 8 and median(drops) < 1.6 and not lines[0].is_bold
    return wraps * 3 > len(lines) or set_close
