"""Cutting a source's passages of Markdown into sentences that remember where they stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from prose.plain import AUTOLINK, HTML_TAG, LINK, plain_line
from prose.sentences import LINE_WRAP, split_sentences
from prose.words import FUNCTION_WORDS, words_of

MAX_SENTENCE = 1200
WRAPPED_WIDTHS = range(60, 102)
# Wrapped prose has a full stop more often than this.
LINES_A_STOP = 5
FULL_STOP = re.compile(r"\w\.(?:\s|$)|。")
# What is on the page but is no part of what a sentence says.
NOT_SAID = re.compile(
    rf"{AUTOLINK.pattern}|https?://\S+|(?<!\S)\^[\w-]+|[*`]|%%"
    r"|[\u2190-\u21ff\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
)
LINE_START = re.compile(
    r"[ \t>]*(?:(?P<heading>#{1,6})\s+|(?P<item>[-*+•]|\d{1,3}[.)])\s+(?P<box>\[[ xX]\]\s+)?)?"
)
FENCE = re.compile(r"[ \t>]*(?:```+|~~~+)\s*(?P<language>[\w-]*)")
FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# Obsidian's admonitions are prose in a code fence, under a few lines of options.
ADMONITION_OPTION = re.compile(r"\s*(?:title|collapse|icon|color):")


class PassageText(NamedTuple):
    id: int
    text: str
    secret: bool = False
    headings: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Sentence:
    """`raw` stands verbatim in the passage; `text` is the same without its markup.

    `under` is the position of the bullet that its own is nested in, `section` holds the headings
    above it, and `to_do` says that it has a box that is not ticked. `secret` is also true of a
    doubtful passage that has not been released.
    """

    position: int
    paragraph: int
    passage_id: int
    raw: str
    text: str
    secret: bool = False
    heading: bool = False
    under: int | None = None
    section: tuple[str, ...] = ()
    to_do: bool = False

    @property
    def words(self) -> str:
        """What is left when spacing, punctuation and markup are ignored."""
        return " ".join(words_of(self.text))


def said_in(markdown: str) -> str:
    """A sentence as it is shown to a model, and remembered as read."""
    text = plain_line(LINE_WRAP.sub(" ", markdown), pictures=False)
    return " ".join(NOT_SAID.sub("", text).replace("’", "'").split())


def sentences_of(passages: Iterable[PassageText]) -> list[Sentence]:
    sentences: list[Sentence] = []
    numbers = count()
    bullets: dict[int, Sentence] = {}
    for passage in passages:
        headings: dict[int, str] = {}
        for paragraph, marks in _paragraphs(passage.text):
            number, first = next(numbers), len(sentences)
            if marks["heading"]:
                level = len(marks["heading"])
                headings = {at: it for at, it in headings.items() if at < level}
                headings[level] = said_in(paragraph)
            indent = len(marks[0][: marks.start("item")].expandtabs(4)) if marks["item"] else -1
            bullets = {at: it for at, it in bullets.items() if at < indent}
            parent = bullets[max(bullets)] if bullets else None
            heading = bool(marks["heading"]) or _is_menu(paragraph)
            to_do = (marks["box"] or "").startswith("[ ]") or bool(parent and parent.to_do)
            section = (*passage.headings, *headings.values())
            outline = (parent.position if parent else None, section, to_do)
            for raw in [paragraph] if heading else split_sentences(paragraph):
                for piece in _fitting(raw):
                    if words_of(text := said_in(piece)):
                        place = (len(sentences), number, passage.id)
                        sentences.append(
                            Sentence(*place, piece, text, passage.secret, heading, *outline)
                        )
            if len(sentences) > first and marks["item"]:
                bullets[indent] = sentences[first]
            elif len(sentences) > first and not heading and sentences[-1].text.endswith(":"):
                bullets[indent] = sentences[-1]
    return sentences


def _paragraphs(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each paragraph, list item, table row and heading, with its opening marks. No code."""
    front_matter = FRONT_MATTER.match(text)
    offset = front_matter.end() if front_matter else 0
    opened: tuple[int, re.Match[str]] | None = None
    in_code = in_admonition = False
    previous, has_stops = "", len(FULL_STOP.findall(text)) * LINES_A_STOP > text.count("\n")
    for line in text[offset:].splitlines(keepends=True):
        line_start, offset = offset, offset + len(line)
        marks = LINE_START.match(line)
        assert marks is not None  # Every part of the pattern is optional.
        body = line[marks.end() :].strip()
        if fence := FENCE.match(line):
            in_admonition = fence["language"].startswith("ad-")
            in_code = not in_code and bool(fence["language"]) and not in_admonition
        is_gap = fence or in_code or not body or (in_admonition and ADMONITION_OPTION.match(line))
        stands_alone = marks["heading"] or body.startswith(("|", "[!"))
        starts_afresh = marks["item"] or _is_line_by_line(previous, body, has_stops)
        if opened and opened[0] >= line_start - len(previous) and not starts_afresh:
            starts_afresh = _is_jotted(text[opened[0] : line_start])
        previous = line
        if opened and (is_gap or stands_alone or starts_afresh):
            yield text[opened[0] : line_start], opened[1]
            opened = None
        if is_gap:
            continue
        if stands_alone:
            yield body, marks
        elif opened is None:
            opened = (line_start + marks.end(), marks)
    if opened:
        yield text[opened[0] :], opened[1]


def _is_menu(paragraph: str) -> bool:
    """A row of links to headings is no more prose than the headings are."""
    return "](#" in paragraph and not words_of(LINK.sub("", HTML_TAG.sub("", paragraph)))


def _is_line_by_line(previous: str, line: str, has_stops: bool) -> bool:
    """Whether the author pressed Enter here, as opposed to an editor wrapping a long line."""
    last = (previous.split() or [","])[-1]
    if last.endswith(","):
        return False
    if not has_stops:  # Hurried notes, where nothing else ends a sentence.
        return True
    if last in FUNCTION_WORDS or not line.lstrip("*_[")[:1].isupper():
        return False
    return previous.endswith("  \n") or len(previous) not in WRAPPED_WIDTHS


def _is_jotted(line: str) -> bool:
    """A paragraph's first line, typed in a hurry. Wrapped prose opens with a capital."""
    words = said_in(line).split()
    if not words or not words[0][0].islower() or FULL_STOP.search(line):
        return False
    is_unfinished = words[-1] in FUNCTION_WORDS or words[-1].endswith(",")
    return not is_unfinished and len(line) not in WRAPPED_WIDTHS


def _fitting(raw: str) -> Iterator[str]:
    """Text without full stops still has to fit a prompt."""
    start = 0
    while len(raw) - start > MAX_SENTENCE:
        limit = start + MAX_SENTENCE
        gaps = (raw.rfind(gap, start + MAX_SENTENCE // 2, limit) for gap in "\n ")
        end = next((gap for gap in gaps if gap > 0), limit)
        yield raw[start:end].strip()
        start = end
    yield raw[start:].strip()
