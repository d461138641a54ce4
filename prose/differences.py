"""Two texts compared by line, and within changed lines by word."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from prose.letters import UNSPACED

# Past this, a stretch is shown as replaced whole: aligning takes quadratic time.
MOST_COMPARISONS = 400_000_000
CONTEXT_CHARACTERS = 120
_WORD = re.compile(rf"[^\W{UNSPACED}]+(?:['’]\w+)*|.", re.S)
_SPACE = re.compile(r"\s")


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def differences(old: str, new: str) -> list[Piece]:
    """Without the added pieces they spell `old`, and without the removed ones `new`.

    A browser's line ends count as plain ones.
    """
    lines = [text.replace("\r\n", "\n").splitlines(keepends=True) for text in (old, new)]
    pieces: list[Piece] = []
    for same, before, after in _aligned(*lines):
        pieces += [Piece("same", before)] if same else _by_word(before, after)
    return _joined(_with_own_stops(_joined(pieces)))


def abridged(pieces: list[Piece]) -> list[Piece]:
    """With an ellipsis for the middle of each long unchanged stretch. Empty if nothing changed."""
    if all(piece.kind == "same" for piece in pieces):
        return []
    return [
        Piece("same", _ends_of(piece.text, at > 0, at < len(pieces) - 1))
        if piece.kind == "same" and len(piece.text) > 3 * CONTEXT_CHARACTERS
        else piece
        for at, piece in enumerate(pieces)
    ]


def _joined(pieces: list[Piece]) -> list[Piece]:
    runs = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece.kind)
    return [Piece(kind, "".join(piece.text for piece in run)) for kind, run in runs]


def _with_own_stops(pieces: list[Piece]) -> list[Piece]:
    """An added or removed sentence ends with its own full stop, not starts with the one before."""
    for at in range(1, len(pieces) - 1):
        before, change, after = pieces[at - 1 : at + 2]
        stop = change.text[:1]
        if before.kind == after.kind == "same" and stop in ".!?。" and after.text[:1] == stop:
            pieces[at - 1 : at + 2] = (
                Piece("same", before.text + stop),
                Piece(change.kind, change.text[1:] + stop),
                Piece("same", after.text[1:]),
            )
    return pieces


def _ends_of(text: str, follows_change: bool, leads_to_change: bool) -> str:
    head = text[:CONTEXT_CHARACTERS].rsplit(" ", 1)[0] if follows_change else ""
    tail = _SPACE.split(text[-CONTEXT_CHARACTERS:], 1)[-1] if leads_to_change else ""
    gap = "\n" if "\n" in text[len(head) : len(text) - len(tail)] else " "
    return gap.join(part for part in (head, "…", tail) if part)


def _by_word(before: str, after: str) -> Iterator[Piece]:
    for same, gone, come in _aligned(_WORD.findall(before), _WORD.findall(after)):
        yield from [Piece("same", gone)] if same else [Piece("removed", gone), Piece("added", come)]


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    """Alternating stretches that differ and that are the same. A lone space joins two changes."""
    at_old = at_new = 0
    for in_old, in_new, size in _shared(old, new):
        shared = "".join(old[in_old : in_old + size])
        if not shared or (shared == " " and (in_old, in_new) != (at_old, at_new)):
            continue
        yield False, "".join(old[at_old:in_old]), "".join(new[at_new:in_new])
        yield True, shared, shared
        at_old, at_new = in_old + size, in_new + size
    yield False, "".join(old[at_old:]), "".join(new[at_new:])


def _shared(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """Where each stretch that both have starts in either, and its length."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    if (len(old) - head - tail) * (len(new) - head - tail) > MOST_COMPARISONS:
        return [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    return [(it.a, it.b, it.size) for it in Levenshtein.opcodes(old, new).as_matching_blocks()]
