"""Which paragraphs are headings: those in the outline, and those in larger or bolder type."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice

import pypdfium2 as pdfium

from shards.readers.pdf.fragments import clean
from shards.readers.pdf.layout import BULLETS, Paragraph
from shards.readers.pdf.paragraphs import LEADER

MOST_BOOKMARKS = 30_000
LONGEST_HEADING = 140
NUMBERING = re.compile(r"(?:\w+ )?(?:[A-Z]?[\d.]+|[IVXLC]+|[A-Z])\b[.:)]?\s*[-–—]?\s*")

NOT_A_TITLE = re.compile(r".{4}\d|^\W|[=+/<>{}]")

TypeStyle = tuple[float, bool]


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int
    page: int


def read_outline(pdf: pdfium.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    try:
        for entry in islice(pdf.get_toc(), MOST_BOOKMARKS):
            target = entry.get_dest()
            index = target.get_index() if target else None
            title = clean(" ".join(entry.get_title().split()))
            if index is not None and title:
                bookmarks.append(Bookmark(title, entry.level + 1, index + 1))
    except (pdfium.PdfiumError, UnicodeError):
        return []
    return bookmarks


def mark_headings(paragraphs: list[Paragraph], outline: list[Bookmark], body_size: float) -> None:
    matches = _match_outline(paragraphs, outline, body_size)
    # An outline of "Page 1, Page 2" or of file names says nothing about the text.
    if len(matches) * 3 < len(outline):
        matches = []
    levels: dict[TypeStyle, Counter[int]] = defaultdict(Counter)
    for paragraph, bookmark in matches:
        paragraph.level = bookmark.level
        same_words = _key(_words(paragraph)) == _key(bookmark.title)
        paragraph.title = bookmark.title if same_words else ""
        levels[_style(paragraph)][bookmark.level] += 1
    outline_is_full = len(matches) > max(3, paragraphs[-1].page)
    unlisted = [
        paragraph
        for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=True)
        if not paragraph.level
        and _may_be_heading(paragraph, following)
        and (
            paragraph.size > 1.12 * body_size
            or (not outline_is_full and _is_small_heading(paragraph, following, body_size))
        )
    ]
    styles = sorted({_style(paragraph) for paragraph in unlisted}, reverse=True)
    deepest = max((bookmark.level for _, bookmark in matches), default=0)
    level_of = {}
    for rank, style in enumerate(styles, start=1):
        listed = max((other for other in levels if other <= style), default=None)
        level_of[style] = levels[listed].most_common(1)[0][0] if listed else deepest + rank
    for paragraph in unlisted:
        paragraph.level = level_of[_style(paragraph)]


def _style(paragraph: Paragraph) -> TypeStyle:
    return round(paragraph.size * 2) / 2, paragraph.lines[0].is_bold


def _words(paragraph: Paragraph) -> str:
    return " ".join(line.text for line in paragraph.lines)


def _key(words: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", words).casefold())


def _match_outline(
    paragraphs: list[Paragraph], outline: list[Bookmark], body_size: float
) -> list[tuple[Paragraph, Bookmark]]:
    """Each bookmark with the paragraph that has its words, give or take "Chapter 2:"."""
    by_words: dict[tuple[int, str], list[Paragraph]] = defaultdict(list)
    for paragraph in paragraphs if outline else []:
        if len(paragraph.lines) <= 3 and not paragraph.cells and not paragraph.is_aside:
            words = _words(paragraph)
            for key in _keys(words) if len(words) <= LONGEST_HEADING else ():
                by_words[paragraph.page, key].append(paragraph)
    matches, taken = [], set()
    for bookmark in outline:
        # A bookmark's anchor is sometimes left behind on the page before its heading.
        for page in (bookmark.page, bookmark.page + 1):
            found = [p for key in _keys(bookmark.title) for p in by_words.get((page, key), ())]
            if free := [p for p in found if id(p) not in taken]:
                best = max(free, key=lambda p: p.size > 1.02 * body_size)
                taken.add(id(best))
                matches.append((best, bookmark))
                break
    return matches


def _keys(words: str) -> list[str]:
    numbering = NUMBERING.match(words)
    keys = (_key(words), _key(words[numbering.end() :]) if numbering else "")
    return [key for key in keys if key]


def _may_be_heading(paragraph: Paragraph, following: Paragraph | None) -> bool:
    if paragraph.cells or paragraph.is_aside or len(paragraph.lines) > 3:
        return False
    words = _words(paragraph)
    is_sentence = words[-1] in ",;。" or (
        words.rstrip("”\"'").endswith(".") and (len(words) > 30 or words[0].islower())
    )
    # A bare number heads a chapter if text follows it. Otherwise it is a label on a map.
    heads_text = words.isdigit() and following is not None and len(_words(following)) > 30
    return (
        len(words) <= LONGEST_HEADING
        and not is_sentence
        and words[0] not in BULLETS
        and not LEADER.search(words)
        and (heads_text or sum(map(str.isalpha, words)) > 1)
    )


def _is_small_heading(paragraph: Paragraph, following: Paragraph | None, body_size: float) -> bool:
    """A short line in bold or in capitals above prose. Above a table, it is a caption."""
    line = paragraph.lines[0]
    if len(paragraph.lines) > 1 or len(line.text) > 70 or line.size < 0.95 * body_size:
        return False
    capitals = line.text.isupper() and len(line.text) > 3 and not NOT_A_TITLE.search(line.text)
    stands_out = line.is_bold or capitals or line.size > 1.05 * body_size
    above_prose = following is not None and not following.cells
    return stands_out and above_prose and line.text[-1] not in ".:" and not line.text[0].islower()
