"""Finding known names in a text, in one pass however many there are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import ahocorasick

from shards.search.terms import UNSPACED, fold

_UNSPACED = re.compile(f"[{UNSPACED}]")


class _Folding(dict[int, str]):
    """Folds each character to exactly one, so that offsets hold in the original text."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = " " if character.isspace() else fold(character).replace("’", "'")
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDING = _Folding()


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).translate(_FOLDING).split())


class NameFinder:
    def __init__(self, names: Iterable[tuple[str, int]]) -> None:
        owners: dict[str, set[int]] = defaultdict(set)
        capitalised = set()
        for name, entity_id in names:
            owners[name_key(name)].add(entity_id)
            if name[0].isupper() and " " not in name:
                capitalised.add(name_key(name))
        self._automaton = ahocorasick.Automaton()
        for key, ids in owners.items():
            self._automaton.add_word(key, (len(key), key in capitalised, tuple(ids)))
        self._automaton.make_automaton()

    def find(self, text: str) -> list[tuple[int, int, int]]:
        """The start, end and entity of each mention, in order."""
        if not len(self._automaton):
            return []
        candidates = []
        for last, (length, needs_capital, ids) in self._automaton.iter(text.translate(_FOLDING)):
            start, end = last + 1 - length, last + 1
            whole = _is_edge(text, start) and _is_edge(text, end)
            if whole and not (needs_capital and text[start].islower()):
                candidates.append((start, end, ids))
        taken, found = bytearray(len(text)), []
        for start, end, ids in sorted(candidates, key=lambda c: (c[0] - c[1], c[0])):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                if len(ids) == 1:
                    found.append((start, end, ids[0]))
        return sorted(found)


def _is_edge(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) < 2 or not pair.isalnum() or bool(_UNSPACED.search(pair))
