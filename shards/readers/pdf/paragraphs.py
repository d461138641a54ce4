"""Lines into paragraphs, within a column and from one column or page to the next."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from shards.readers.pdf.columns import find_columns
from shards.readers.pdf.layout import (
    BULLETS,
    MARKER,
    SENTENCE_END,
    Fragment,
    Page,
    Paragraph,
    Row,
    as_line,
    rows_of,
    same_size,
)
from shards.readers.pdf.tables import find_tables
from shards.readers.syntax import CJK

USUAL_LEADING = 1.3
# In ems. Narrower lines are the entries of a list, however well they fill their column.
NARROWEST_PROSE = 11
FIRST_WORD = re.compile(rf"[{CJK}]{{1,3}}|\S*")
LEADER = re.compile(r" …\s+\d+$")


def measure_leading(pages: list[Page]) -> dict[float, float]:
    """For each size of type, the distance between lines where a sentence runs on."""
    drops: dict[float, Counter[float]] = defaultdict(Counter)
    for page in pages:
        for above, line in pairwise(page.fragments):
            drop = line.y - above.y
            wraps = above.right - above.left > 12 * line.size and not line.text[0].isupper()
            if wraps and above.size == line.size and 0.9 < drop / line.size < 2.5:
                drops[line.size][round(drop, 1)] += not MARKER.match(line.text)
    return {
        size: max(found, key=found.__getitem__) for size, found in drops.items() if found.total()
    }


class Flow:
    """The paragraphs of a book so far."""

    def __init__(self, leading: dict[float, float], body_size: float) -> None:
        self.leading, self.body_size = leading, body_size
        self.paragraphs: list[Paragraph] = []

    def add_page(self, page: Page) -> None:
        columns, notes = find_columns(page.fragments)
        start = len(self.paragraphs)
        for rows in columns:
            first, *rest = self._read_column(rows, page.number)
            if unfinished := self._continued_by(first):
                unfinished.lines += first.lines
                unfinished.runs_on = first.runs_on
            else:
                self.paragraphs.append(first)
            self.paragraphs += rest
        for note in self._read_column(rows_of(notes), page.number):
            note.is_aside = True
            below = (
                at
                for at in range(start, len(self.paragraphs))
                if self.paragraphs[at].lines[0].y > note.lines[0].y + note.size
            )
            self.paragraphs.insert(next(below, len(self.paragraphs)), note)
        if page.turned:
            self.paragraphs.append(Paragraph(page.turned, page.number, is_aside=True))

    def _read_column(self, rows: list[Row], page: int) -> list[Paragraph]:
        edge = max((row[-1].right for row in rows), default=0)
        paragraphs, done = [], 0
        for start, end, cells in find_tables(rows):
            paragraphs += self._read_prose(rows[done:start], page, edge)
            paragraphs.append(Paragraph([rows[start][0]], page, cells))
            done = end
        return paragraphs + self._read_prose(rows[done:], page, edge)

    def _read_prose(self, rows: list[Row], page: int, column_edge: float) -> list[Paragraph]:
        paragraphs = []
        for lines in self._evenly_spaced(list(map(as_line, rows))):
            left, edge = min(f.left for f in lines), max(f.right for f in lines)
            # Boxed text has an edge of its own; a stack of short lines has none.
            if edge - left < 0.7 * (column_edge - left) or len(lines) == 1:
                edge = column_edge
            paragraphs.append(Paragraph(lines[:1], page))
            for line in lines[1:]:
                if self._breaks(paragraphs[-1].lines, line, edge):
                    paragraphs.append(Paragraph([], page))
                paragraphs[-1].lines.append(line)
            last = lines[-1]
            paragraphs[-1].runs_on = last.right > max(edge - 6 * last.size, left + 12 * last.size)
        return paragraphs

    def _evenly_spaced(self, lines: list[Fragment]) -> list[list[Fragment]]:
        groups = [lines[:1]] if lines else []
        for above, line in pairwise(lines):
            leading = self.leading.get(line.size, USUAL_LEADING * line.size)
            drop = line.y - above.y
            wraps = line.text[0].islower() and not SENTENCE_END.search(above.text)
            close = drop < 1.12 * leading + 0.3 or (wraps and drop < 1.7 * line.size)
            ratio = max(above.size, line.size) / min(above.size, line.size)
            if close and (same_size(above.size, line.size) or (wraps and ratio < 1.3)):
                groups[-1].append(line)
            else:
                groups.append([line])
        return groups

    def _breaks(self, lines: list[Fragment], line: Fragment, edge: float) -> bool:
        above = lines[-1]
        if above.text.endswith("\xad"):
            return False
        ended = bool(SENTENCE_END.search(above.text))
        in_list = bool(MARKER.match(lines[0].text))
        is_short = _would_have_fitted(line, edge - above.right)
        if MARKER.match(line.text) and (ended or in_list or is_short or line.text[0] in BULLETS):
            return True
        if LEADER.search(above.text) or (above.text[-1].isdigit() and is_short):
            return True
        if above.size > 1.15 * self.body_size and not ended and above.is_bold == line.is_bold:
            return False
        if line.text[0].islower() and not ended:
            return False
        shift = (line.left - above.left) / line.size
        if in_list and shift > 0.6 and not ended:
            return False
        is_entry = above.right - above.left < NARROWEST_PROSE * above.size
        if is_short or is_entry or (above.is_bold and not line.bold and len(lines) == 1):
            return True
        hangs = len(lines) == 1 and (in_list or above.bold > 0) and not line.bold
        if shift > 0.6:
            return ended and not hangs
        if shift < -0.6 and (len(lines) > 1 or in_list):
            return ended or line.bold > 0
        return _opens_with_label(line) and ended

    def _continued_by(self, first: Paragraph) -> Paragraph | None:
        """The paragraph that was cut off by the end of a column, behind any notes."""
        line = first.lines[0]
        if first.cells or MARKER.match(line.text):
            return None
        for earlier in reversed(self.paragraphs[-8:]):
            last = earlier.lines[-1]
            if earlier.is_aside or last.size < 0.93 * min(line.size, self.body_size):
                continue
            if earlier.cells or not same_size(last.size, line.size):
                return None
            if SENTENCE_END.search(last.text) and not (earlier.runs_on and line.text[0].islower()):
                return None
            plain = not line.bold and not last.is_bold and line.size < 1.12 * self.body_size
            is_list_of_pages = last.text[-1].isdigit() and first.lines[-1].text[-1].isdigit()
            runs_on = line.text[0].islower() or (earlier.runs_on and plain)
            return earlier if runs_on and not is_list_of_pages else None
        return None


def _would_have_fitted(line: Fragment, room: float) -> bool:
    word = FIRST_WORD.match(line.text)
    share = (word.end() + 1) / len(line.text) if word else 1
    return room > 1.2 * share * (line.right - line.left) + line.size


def _opens_with_label(line: Fragment) -> bool:
    return line.bold > 0 and any(mark in line.text[line.bold - 1 : line.bold + 1] for mark in ".:")
