"""A text as windows short enough to lead an answer: sentences, a list's line, a table's row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from prose.plain import CALLOUT_MARK, plain_line
from prose.sentences import sentence_spans
from prose.wikilinks import WIKILINK

WINDOW_CHARACTERS = 260
MOST_SENTENCES = 2
LONGEST_SENTENCE = 600
LONGEST_LABEL = 60
# A line shorter or longer than these was ended on purpose, not wrapped.
SHORT_LINE, WIDEST_WRAP = 50, 130
BETWEEN = " · "

_LINE = re.compile(
    r"^(?:[ \t]*>[ ]?)*(?P<indent>[ \t]*)"
    r"(?P<mark>(?:[-*+•]|\d{1,9}[.)]|#{1,6})[ \t]+|-(?=[A-Z]))?(?P<rest>.*)",
    re.M,
)
_ONLY_MARKS = re.compile(r"(?:`{3,}|~{3,}).*|[\s|:=*_-]*")
_BORDER = re.compile(r"(?<!\\)\|")
_QUOTE_MARKS = re.compile(r"\n[ \t>]*")
_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE}}}(?!\S)|\S.{{{LONGEST_SENTENCE}}}", re.S)


@dataclass(frozen=True)
class Window:
    start: int
    end: int
    words: str  # without markup
    # What it stands under within the text: a heading, a list's opening, the item above it.
    label: str = ""
    # Of a table's row.
    cells: tuple[str, ...] = ()
    heads: tuple[str, ...] = ()

    @property
    def in_full(self) -> str:
        """Its words, with each cell after its column's head."""
        pairs = zip(self.heads, self.cells, strict=False)
        headed = (f"{head}: {cell}" if head else cell for head, cell in pairs if cell)
        return "; ".join(headed) if self.heads else self.words

    def overlaps(self, other: "Window") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass
class _Block:
    kind: str  # paragraph, item, heading, row or rule
    start: int
    end: int
    depth: int = -1
    lines: list[tuple[int, int]] = field(default_factory=list)


@lru_cache(maxsize=1024)
def windows_of(markdown: str) -> tuple[Window, ...]:
    """One begins at each sentence, so they overlap. None runs from one list item into the next."""
    blocks = _blocks(markdown)
    windows: list[Window] = []
    above: list[tuple[int, str]] = []
    heads: tuple[str, ...] = ()
    for at, block in enumerate(blocks):
        following = blocks[at + 1] if at + 1 < len(blocks) else None
        above = [it for it in above if it[0] < block.depth]
        label = " › ".join(words for _, words in above[-2:] if words)
        label = label if len(label) <= LONGEST_LABEL else above[-1][1]
        if block.kind == "rule":
            continue
        if block.kind == "row":
            cells = _cells(markdown[block.start : block.end])
            if following and following.kind == "rule" and not cells[0].endswith(":"):
                heads = cells
            elif words := BETWEEN.join(filter(None, cells)):
                own = (heads + ("",) * len(cells))[: len(cells)] if any(heads) else ()
                windows += _row(markdown, Window(block.start, block.end, words, label, cells, own))
            continue
        heads = ()
        if not (sentences := list(_sentences(markdown, block))):
            continue
        opens = (
            sentences[0].words.partition(": ")[0] if block.kind == "item" else sentences[-1].words
        )
        is_label = block.kind != "paragraph" or opens.endswith(":") or _is_bold(markdown, block)
        if is_label and (len(opens) <= LONGEST_LABEL or block.kind == "item"):
            above.append((block.depth, _shortened(opens.rstrip(":. "))))
        if block.kind == "heading":
            continue
        if following and following.depth > block.depth and _is_opening(block, sentences[-1]):
            windows.append(_with_items(markdown, sentences.pop(), blocks[at:], label))
        windows += _runs(sentences, label)
    return tuple(windows)


def _blocks(text: str) -> list[_Block]:
    blocks: list[_Block] = []
    goes_on = False
    for line in _LINE.finditer(text):
        rest, mark = line["rest"], line["mark"] or ""
        start, end = line.start("rest"), line.start("rest") + len(rest.rstrip())
        if _ONLY_MARKS.fullmatch(rest):
            if "|" in rest and "-" in rest:
                blocks.append(_Block("rule", start, end, 0))
            goes_on = False
        elif rest.startswith("|") and not mark:
            blocks.append(_Block("row", start, end, 0))
            goes_on = False
        elif mark.startswith("#") or CALLOUT_MARK.match(rest):
            blocks.append(_Block("heading", start, end, -2, [(start, end)]))
            goes_on = False
        elif mark or not goes_on:
            depth = len(line["indent"].expandtabs(4)) if mark else -1
            blocks.append(
                _Block("item" if mark else "paragraph", start, end, depth, [(start, end)])
            )
            goes_on = True
        else:
            _continue(text, blocks[-1], start, end)
    return blocks


def _continue(text: str, block: _Block, start: int, end: int) -> None:
    last_start, last_end = block.lines[-1]
    length, line = last_end - text.rfind("\n", 0, last_end), text[start:end]
    # Wrapping would have moved the next word up if it fitted.
    is_wrapped = max(SHORT_LINE, len(line) - len(line.split()[0])) <= length <= WIDEST_WRAP
    is_marked = text.startswith(("  ", "\\"), last_end) or line.startswith(("*", "_", "[["))
    if (is_marked or not is_wrapped) and not line[0].islower():
        block.lines.append((start, end))
    else:
        block.lines[-1] = (last_start, end)
    block.end = end


def _sentences(text: str, block: _Block) -> Iterator[Window]:
    for first, last in block.lines:
        for start, end in sentence_spans(text[first:last], one_paragraph=True):
            for piece in _pieces(text, first + start, first + end):
                if any(map(str.isalnum, piece.words)):
                    yield piece


def _pieces(text: str, start: int, end: int) -> Iterator[Window]:
    """An endless sentence is cut between words, and never inside a link."""
    masked = WIKILINK.sub(lambda link: "X" * len(link[0]), text[start:end])
    for piece in _PIECE.finditer(masked):
        at, to = start + piece.start(), start + piece.end()
        yield Window(at, to, plain_line(_QUOTE_MARKS.sub(" ", text[at:to]), pictures=False))


def _cells(row: str) -> tuple[str, ...]:
    row = WIKILINK.sub(lambda link: plain_line(link[0]), row)
    cells = _BORDER.split(row.removeprefix("|").removesuffix("|"))
    return tuple(plain_line(cell.replace("<br", " <br"), pictures=False) for cell in cells)


def _row(text: str, row: Window) -> list[Window]:
    """A row that holds whole paragraphs is read as prose, under its first short cells."""
    if len(row.words) <= WINDOW_CHARACTERS * 3 // 2:
        return [row]
    spaced = _BORDER.sub(" ", text[: row.end])
    block = _Block("row", row.start, row.end, lines=[(row.start, row.end)])
    naming = row.heads if len(row.cells) == 1 else row.cells
    label = next((cell for cell in naming if any(map(str.isalpha, cell))), "")
    return _runs(list(_sentences(spaced, block)), _shortened(label))


def _is_bold(text: str, block: _Block) -> bool:
    return text.startswith("**", block.start) and text.find("**", block.start + 2) == block.end - 2


def _is_opening(block: _Block, last: Window) -> bool:
    """Whether it only leads into the list under it, as "Friends:" does."""
    is_unfinished = block.kind == "item" and last.words[-1] not in ".!?。"
    return len(last.words) < WINDOW_CHARACTERS // 2 and (last.words[-1] == ":" or is_unfinished)


def _with_items(text: str, opening: Window, blocks: list[_Block], label: str) -> Window:
    items: list[str] = []
    end = opening.end
    for block in blocks[1:]:
        if block.kind != "item" or block.depth <= blocks[0].depth:
            break
        words = " ".join(sentence.words for sentence in _sentences(text, block))
        if len(BETWEEN.join([opening.words, *items, words])) > WINDOW_CHARACTERS:
            break
        items, end = [*items, words], block.end
    words = f"{opening.words.rstrip(':')}: {BETWEEN.join(items)}" if items else opening.words
    return Window(opening.start, end, words, label)


def _runs(sentences: list[Window], label: str) -> list[Window]:
    runs = []
    for at, first in enumerate(sentences):
        words, end = first.words, first.end
        for following in sentences[at + 1 : at + MOST_SENTENCES]:
            if len(words) + len(following.words) < WINDOW_CHARACTERS:
                gap = BETWEEN if words[-1].isalnum() else " "
                words, end = words + gap + following.words, following.end
        runs.append(Window(first.start, end, words, label))
    return runs


def _shortened(words: str) -> str:
    fits = len(words) <= LONGEST_LABEL
    return words if fits else words[:LONGEST_LABEL].rsplit(" ", 1)[0] + " …"
