"""Take doubtful paragraphs, list items, rows and columns out of the open text around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

from shards.readers.document import Block
from shards.readers.doubt import (
    Doubt,
    cells_of,
    doubt_about,
    doubt_about_column,
    doubt_about_line,
    doubt_about_row,
    follows_a_stop,
)
from shards.readers.labels import hints_at_secrecy
from shards.readers.syntax import LIST_ITEM, TABLE_RULE

Placed = tuple[int, Block]  # with its place in the document
Part = tuple[Block, Doubt | None]
FIELD = re.compile(r"(?:\*\*|__)[^*_]{1,90}(?:\*\*|__)|[^\W\d][\w '’()-]{0,40}[:：]")
BOLD_START = re.compile(r"\*\*|__")
BARE_LABEL = re.compile(r"(?:.*[:：][*_]{0,3}|(\*\*|__)[^*_]{1,90}\1|[A-Z][A-Z '’]{1,40})\s*")
# Heads the rest of a long stretch whose own first words would not do as a heading.
PLAIN_HINT = "Perhaps for the GM"


@dataclass(slots=True)
class Stretch:
    hint: str
    blocks: list[Placed]


def set_aside(blocks: list[Placed], *, spoken: bool) -> tuple[list[Placed], list[Stretch]]:
    """The open blocks and the doubtful stretches. A bare label takes all up to the next label."""
    kept: list[Placed] = []
    stretches: list[Stretch] = []
    under_label = False
    for position, block in blocks:
        if under_label and (len(stretches[-1].blocks) == 1 or not BOLD_START.match(block.text)):
            stretches[-1].blocks.append((position, block))
            continue
        under_label = False
        for part, doubt in _parts(block, spoken):
            if doubt is None:
                kept.append((position, part))
                continue
            hint = doubt.words if hints_at_secrecy(doubt.words) else PLAIN_HINT
            stretches.append(Stretch(hint, [(position, part)]))
            ends_block = block.kind == "paragraph" and block.text.endswith(part.text)
            first, *_, last = 2 * part.text.split("\n")
            is_title = first.isupper() and BARE_LABEL.fullmatch(first)
            under_label = ends_block and bool(is_title or BARE_LABEL.fullmatch(last))
    return kept, stretches


def _parts(block: Block, spoken: bool) -> list[Part]:
    """What is open of a block, in one piece, and then each doubtful piece."""
    doubt = doubt_about(block.text, spoken=spoken)
    if doubt is None or block.kind in ("quote", "code"):
        return [(block, doubt)]
    lines = block.text.split("\n")
    is_table = block.kind == "table" and len(lines) > 2 and TABLE_RULE.match(lines[1])
    pieces = _table_pieces(lines) if is_table else _line_pieces(lines, block.kind, spoken)
    parts = [(replace(block, text="\n".join(it).strip("\n")), why) for it, why in pieces if it]
    return parts if any(why for _, why in parts) else [(block, doubt)]


def _line_pieces(
    lines: list[str], kind: str, spoken: bool
) -> Iterator[tuple[list[str], Doubt | None]]:
    """A list divides between its items, and a paragraph between its labelled lines."""
    kept: list[str] = []
    taken: list[tuple[list[str], Doubt | None]] = []
    depth = None  # the indentation of the doubtful item that the lines are in
    for above, unit in _units(lines, LIST_ITEM if kind == "list" else FIELD):
        indent = len(unit[0].expandtabs(4)) - len(unit[0].expandtabs(4).lstrip())
        if depth is not None and indent > depth:
            taken[-1][0].extend(unit)
            continue
        starts = follows_a_stop(above)
        doubt = doubt_about_line(unit[0], starts_paragraph=starts, spoken=spoken)
        doubt = doubt or doubt_about("\n".join(unit), spoken=spoken)
        depth = indent if doubt else None
        if doubt and kind != "list" and len(unit) == 1 and BARE_LABEL.fullmatch(unit[0]):
            depth = -1
        if doubt:
            taken.append(([unit[0].lstrip(), *unit[1:]], doubt))
        else:
            kept += unit
    yield kept, None
    yield from taken


def _units(lines: list[str], start: re.Pattern[str]) -> Iterator[tuple[str, list[str]]]:
    """Each line that starts something with those that continue it, after the line above it."""
    starts = [at for at, line in enumerate(lines) if not at or start.match(line)]
    for first, end in zip(starts, [*starts[1:], None], strict=True):
        yield lines[first - 1] if first else "", lines[first:end]


def _table_pieces(lines: list[str]) -> Iterator[tuple[list[str], Doubt | None]]:
    """Doubtful columns keep the first column beside them, and doubtful rows the header."""
    why = next(filter(None, map(doubt_about_column, cells_of(lines[0]))), None)
    open_columns, _ = halves_of(cells_of(lines[0])) or ([], [])
    if why and not open_columns:
        yield lines, why
        return
    header, rule, *rows = _with_columns(lines, open_columns) if why else lines
    # A name that has only doubtful cells beside it is doubtful too.
    is_open = [not why or _says_more_than_a_name(row) for row in rows]
    rows = list(compress(rows, is_open))
    judged = [(row, doubt_about_row(row)) for row in rows]
    if kept := [row for row, doubt in judged if not doubt]:
        yield [header, rule, *kept], None
    yield from (([header, rule, row], doubt) for row, doubt in judged if doubt)
    if why:
        # Cells beyond the header's last must not get lost.
        width = max(len(cells_of(line)) for line in lines)
        columns = [0, *(n for n in range(width) if n not in open_columns)]
        header, rule, *rows = _with_columns(lines, columns)
        pairs = zip(rows, is_open, strict=True)
        yield (
            [header, rule, *(r for r, told in pairs if _says_more_than_a_name(r) or not told)],
            why,
        )


def halves_of(header: list[str]) -> tuple[list[int], list[int]] | tuple[()]:
    """The open columns and the doubtful ones, each with the first, if a table is cut in two."""
    doubtful = [at for at, cell in enumerate(header) if doubt_about_column(cell)]
    others = [at for at in range(len(header)) if at not in doubtful]
    return (others, [0, *doubtful]) if doubtful and doubtful[0] and len(others) > 1 else ()


def _says_more_than_a_name(row: str) -> bool:
    return any(cell.strip() for cell in cells_of(row)[1:])


def _with_columns(lines: list[str], columns: list[int]) -> list[str]:
    rows = map(cells_of, lines)
    return [f"|{'|'.join(cells[at] for at in columns if at < len(cells))}|" for cells in rows]
