"""Running heads, footers, page numbers and watermarks: what repeats around the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from shards.readers.pdf.layout import Fragment, Page, Row, as_line, rows_of

MARGIN = 0.13
PAGE_NUMBER_MARGIN = 0.2
LEAST_LARGE_REPEATS = 5
NUMBER_IN_HEAD = re.compile(r"(?:^|(?i:page) |(?<!\d)(?=\d+$))(\d{1,4})(?!\d)")
PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.|seite|página|pagina|стр\.) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|de|sur|von|из) ?\d{1,4})?[-–—\]) ]*",
    re.IGNORECASE,
)


def strip_furniture(pages: list[Page], body_size: float) -> None:
    # Twice, since a page number may stand beyond a running head.
    for _ in range(2):
        _strip_outermost(pages, body_size)
    turned = Counter(text for page in pages for text in {f.text for f in page.turned})
    for page in pages:
        page.turned = [f for f in page.turned if turned[f.text] < max(2, min(3, len(pages)))]


def _strip_outermost(pages: list[Page], body_size: float) -> None:
    """A height on the page is furniture if what stands there is mostly the same words.

    Judging the height rather than each line also removes the head of a one-page chapter, and
    spares a heading such as "Actions" that merely falls at the top of many pages.
    """
    slots: dict[int, list[tuple[Page, Row]]] = defaultdict(list)
    used: Counter[int] = Counter()
    for page in pages:
        rows = rows_of(page.fragments)
        used.update({round(row[0].y / 3) for row in rows})
        for row, depth in _detached_edge_rows(page, rows):
            line = as_line(row)
            if depth < PAGE_NUMBER_MARGIN and _is_page_number(line, page, body_size):
                _remove(page, row)
            elif depth < MARGIN and _may_be_furniture(line, body_size):
                slots[round(row[0].y / 3)].append((page, row))
    for height, found in slots.items():
        keyed = [(page, row, _keys(row, page, body_size)) for page, row in found]
        counts = Counter(key for _, _, keys in keyed for key in keys)
        repeats = [max(map(counts.__getitem__, keys)) for _, _, keys in keyed]
        if sum(count > 1 for count in repeats) < max(2, 0.6 * used[height]):
            continue
        for (page, row), count in zip(found, repeats, strict=True):
            if as_line(row).size <= 1.15 * body_size or count >= LEAST_LARGE_REPEATS:
                _remove(page, row)


def _detached_edge_rows(page: Page, rows: list[Row]) -> Iterator[tuple[Row, float]]:
    """The first and last row if they stand clear of the rest, and how far in from the edge."""
    if len(rows) < 2:
        return
    height = max(page.bottom - page.top, 1)
    for row, inner, edge in ((rows[0], rows[1], page.top), (rows[-1], rows[-2], page.bottom)):
        depth = abs(row[0].y - edge) / height
        if abs(row[0].y - inner[0].y) > 1.6 * row[0].size or (
            PAGE_NUMBER.fullmatch(row[0].text) and depth < 0.05
        ):
            yield row, depth


def _is_page_number(line: Fragment, page: Page, body_size: float) -> bool:
    is_chapter_number = line.size > 1.3 * body_size and line.y < (page.top + page.bottom) / 2
    return bool(PAGE_NUMBER.fullmatch(line.text)) and not is_chapter_number


def _may_be_furniture(line: Fragment, body_size: float) -> bool:
    return line.size < 0.95 * body_size or (len(line.text) < 100 and line.text[-1] not in ".,")


def _keys(row: Row, page: Page, body_size: float) -> set[str]:
    """What a running head has in common from page to page: its words, and a number in step."""
    keys = {fragment.text for fragment in row}
    for fragment in row:
        # "Room 1" and "Room 2" in bold are headings, even on pages 1 and 2.
        if not (fragment.is_bold and fragment.size >= body_size) or len(row) > 1:
            for number in NUMBER_IN_HEAD.finditer(fragment.text):
                rest = fragment.text[: number.start(1)] + fragment.text[number.end(1) :]
                keys.add(f"{rest}\n{int(number[1]) - page.number}")
    return keys


def _remove(page: Page, row: Row) -> None:
    gone = set(map(id, row))
    page.fragments = [fragment for fragment in page.fragments if id(fragment) not in gone]
