"""Looking names up, whole or inside a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import ahocorasick

from knowledge.words import is_word

T = TypeVar("T")


def loose_key(name: str) -> str:
    """The same for "The Baker's Dozen" and "bakers dozen"."""
    name = unicodedata.normalize("NFKC", name).casefold()
    words = re.findall(r"\w+", re.sub("['’]", "", name))
    return " ".join(words[1:] if words[:1] == ["the"] and len(words) > 1 else words) or name.strip()


class NameIndex(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        spellings: dict[str, list[tuple[str, T]]] = {}
        for name, value in entries:
            name = re.sub(r"^[Tt]he (?=\S)", "", name.replace("’", "'").strip())
            if name:
                spellings.setdefault(_lower(name), []).append((name, value))
        self._automaton = ahocorasick.Automaton()
        for lowered, entry in spellings.items():
            self._automaton.add_word(lowered, entry)
        self._automaton.make_automaton()

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        """The longest name at each place, unless it belongs to several."""
        if not len(self._automaton):
            return
        hits = []
        for last, entry in self._automaton.iter(_lower(text)):
            name, end = entry[0][0], last + 1
            start = end - len(name)
            if _is_inside_word(text, start - 1) or _is_inside_word(text, end):
                continue
            # Someone called Hope does not claim the ordinary word.
            is_ordinary = text[start].islower() and not name[0].islower() and is_word(name)
            if not is_ordinary:
                hits.append((start, end, entry))
        covered = 0
        for start, end, entry in sorted(hits, key=lambda hit: (hit[0], -hit[1])):
            if start >= covered:
                covered = end
                if all(value == entry[0][1] for _, value in entry):
                    yield start, end, entry[0][1]


def _lower(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(c.lower()[0] for c in text)


def _is_inside_word(text: str, index: int) -> bool:
    # Scripts without capitals mostly do without spaces too.
    character = text[index] if 0 <= index < len(text) else " "
    return character.isdigit() or character.lower() != character.upper()
