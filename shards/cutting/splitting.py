"""Split a block that is too long for one passage into pieces that each still read well."""

import re

from prose.sentences import PASSAGE_CUT
from shards.cutting.packing import LONGEST, pack
from shards.readers.document import Block
from shards.readers.syntax import FENCE, TABLE_RULE, closes_fence

# A stat block or an admonition is worth a passage of unusual length.
LONGEST_FENCE = 4000
# These are drawn as one thing, which cannot be read from its middle.
DRAWN_WHOLE = re.compile(r"\s*(?:(?:```+|~~~+)\s*statblock\b|>\s*\[!(?:statblock|infobox)\b)", re.I)
LONGEST_DRAWN = 16_000
LONGEST_HEADER = 600
# From the best place to cut to the last resort. Each match ends where a piece may end.
BREAKS = (
    re.compile(r"\n(?=(?:[-*+]|\d{1,9}[.)]) )|\n>?\n"),
    re.compile(r"[.!?…:。！？][\"'”’»)*_]{0,3} {0,2}\n"),
    PASSAGE_CUT,
    re.compile(r"\n"),
    re.compile(r"[;,:]\s++|[、，；]"),
    re.compile(r"\s++"),
)


def split_block(block: Block) -> list[str]:
    text = block.text
    if len(text) <= (LONGEST_DRAWN if DRAWN_WHOLE.match(text) else LONGEST):
        return [text]
    first, _, rest = text.partition("\n")
    if block.kind == "code" and (fence := FENCE.match(first.lstrip())) and len(first) < 100:
        if len(text) <= LONGEST_FENCE:
            return [text]
        inside, _, last = rest.rpartition("\n")
        pieces = _split_text(inside if closes_fence(last, fence[1]) else rest, 2 * len(first) + 2)
        return [f"{first}\n{piece}\n{fence[1]}" for piece in pieces]
    rule, _, body = rest.partition("\n")
    if block.kind == "table" and body and TABLE_RULE.match(rule):
        # Padding that lines columns up in an editor need not be repeated.
        header = re.sub(r"(?<=---)-+|(?<= ) +", "", f"{first}\n{rule}")
        if len(header) <= LONGEST_HEADER:
            return _split_table(header, body.split("\n"))
    return _split_text(text)


def _split_table(header: str, rows: list[str]) -> list[str]:
    pieces = []
    for run in pack(rows, gap=1, reserved=len(header)):
        body = "\n".join(rows[run.start : run.stop])
        parts = [body] if len(body) <= LONGEST_FENCE else _split_text(body, len(header))
        pieces += [f"{header}\n{part}" for part in parts]
    return pieces


def _split_text(text: str, reserved: int = 0) -> list[str]:
    units = _units(text, LONGEST - reserved, 0)
    pieces = ("".join(units[run.start : run.stop]) for run in pack(units, reserved=reserved))
    return [piece.strip("\n").rstrip() for piece in pieces if piece.strip()]


def _units(text: str, limit: int, level: int) -> list[str]:
    """Stretches no longer than the limit that add up to the text."""
    if len(text) <= limit:
        return [text]
    if level == len(BREAKS):
        return [text[start : start + limit] for start in range(0, len(text), limit)]
    ends = [found.end() for found in BREAKS[level].finditer(text)]
    stretches = (text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [unit for stretch in stretches if stretch for unit in _units(stretch, limit, level + 1)]
