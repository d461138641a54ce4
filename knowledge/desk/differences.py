"""Two texts compared by line, and within changed lines by word."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

# A run of text and what became of it: "same", "gone", "new", or "skipped" for lines left out.
Run = tuple[str, str]

CONTEXT_LINES = 2
MOST_COMPARISONS = 400_000_000
_WORD = re.compile(r"\w+|\W")


def differences(old: str, new: str) -> list[Run]:
    """Empty if the two are the same."""
    lines = [f"{text.rstrip()}\n".replace("\r\n", "\n").splitlines(True) for text in (old, new)]
    if lines[0] == lines[1]:
        return []
    runs: list[Run] = []
    for same, before, after in _aligned(*lines):
        if not before and not after:
            continue
        if same and len(before) > 2 * CONTEXT_LINES + 1:
            head, tail = "".join(before[:CONTEXT_LINES]), "".join(before[-CONTEXT_LINES:])
            runs += [("same", head), ("skipped", "…"), ("same", tail)]
        else:
            runs += [("same", "".join(before))] if same else _by_word(before, after)
    return [run for run in runs if run[1]]


def _by_word(before: Sequence[str], after: Sequence[str]) -> Iterator[Run]:
    for same, gone, new in _aligned(*(_WORD.findall("".join(side)) for side in (before, after))):
        if same:
            yield "same", "".join(gone)
        else:
            yield from (("gone", "".join(gone)), ("new", "".join(new)))


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Alternating stretches that are the same and that differ. A lone space joins two changes."""
    if len(old) * len(new) > MOST_COMPARISONS:
        yield False, old, new
        return
    at_old = at_new = 0
    for block in Levenshtein.opcodes(old, new).as_matching_blocks():
        shared = old[block.a : block.a + block.size]
        if shared == [" "] and (block.a, block.b) != (at_old, at_new):
            continue
        yield False, old[at_old : block.a], new[at_new : block.b]
        yield True, shared, shared
        at_old, at_new = block.a + block.size, block.b + block.size
