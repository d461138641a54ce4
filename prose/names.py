"""Finding known names in a text, in one pass however many there are."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

import ahocorasick

from prose.letters import UNSPACED, fold
from prose.ordinary_words import is_meant_as_name
from prose.spellings import spellings_of

T = TypeVar("T", bound=Hashable)

_UNSPACED = re.compile(f"[{UNSPACED}]")
# Katakana words have no spaces between them, but they do start and end where the katakana does.
_KATAKANA_PAIR = re.compile("[\u30a1-\u30fa\u30fc\uff66-\uff9f]{2}")
_HANGUL_PAIR = re.compile("[\uac00-\ud7a3]{2}")
# What a name may have inside it and still be the same: more spaces, and stress marks.
_IGNORED = re.compile("(?<= ) +|[\u0300-\u036f\u00ad]+")
_JOINED_BEFORE = re.compile(r"(?:(\w+)-|\b(O)['’])\Z")
_JOINED_AFTER = re.compile(r"-(\w)|['’]t\b")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


class _Folding(dict[int, str]):
    """Folds each character to exactly one, so that offsets hold in the original text."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = " " if character.isspace() else fold(character).replace("’", "'")
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDING = _Folding()


def name_key(name: str) -> str:
    if name.isascii():
        return " ".join(name.lower().split())
    return _IGNORED.sub("", unicodedata.normalize("NFC", name).translate(_FOLDING)).strip()


def loose_key(name: str) -> str:
    """The same for "The Baker's Dozen" and "bakers dozen"."""
    name = unicodedata.normalize("NFKC", name).casefold()
    words = re.findall(r"\w+", re.sub("['’]", "", name))
    return " ".join(words[1:] if words[:1] == ["the"] and len(words) > 1 else words) or name.strip()


@lru_cache(maxsize=20_000)
def _keys_of(name: str, language: str) -> tuple[str, ...]:
    return tuple(map(name_key, spellings_of(name, language)))


@dataclass(slots=True)
class _Spelling(Generic[T]):
    name: str
    # Not the name itself, but a form of it. Somebody's actual name comes first.
    derived: bool
    length: int
    owners: set[T]


class NameFinder(Generic[T]):
    """Each name comes with its owner: an entity's id, or whatever stands for one."""

    def __init__(self, names: Iterable[tuple[str, T]], language: str = "en") -> None:
        self._language = language
        spellings: dict[str, _Spelling[T]] = {}
        for name, owner in names:
            for at, key in enumerate(_keys_of(name, language)):
                known = spellings.get(key)
                if known is None or (known.derived and not at):
                    spellings[key] = _Spelling(name, bool(at), len(key), {owner})
                elif known.derived == bool(at):
                    known.owners.add(owner)
        self._automaton = ahocorasick.Automaton()
        for key, spelling in spellings.items():
            self._automaton.add_word(key, spelling)
        self._automaton.make_automaton()

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """The start, end and owner of each mention, in order. A shared name finds nobody."""
        if not len(self._automaton):
            return []
        folded, offsets = _folded(text)
        candidates = []
        for last, spelling in self._automaton.iter(folded):
            start, end = offsets[last + 1 - spelling.length], offsets[last + 1]
            if _stands_alone(text, start, end) and is_meant_as_name(
                text, start, end, spelling.name, self._language
            ):
                candidates.append((start, end, spelling.owners))
        taken, found = bytearray(len(text)), []
        for start, end, owners in sorted(candidates, key=lambda c: (c[0] - c[1], c[0])):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                if len(owners) == 1:
                    found.append((start, end, *owners))
        return sorted(found)


def _folded(text: str) -> tuple[str, Sequence[int]]:
    """The text as names are keyed, and where each of its characters, and its end, came from."""
    folded = text.translate(_FOLDING)
    offsets: list[int] = []
    at = 0
    for ignored in _IGNORED.finditer(folded):
        offsets += range(at, ignored.start())
        at = ignored.end()
    if not at:
        return folded, range(len(text) + 1)
    return _IGNORED.sub("", folded), [*offsets, *range(at, len(text) + 1)]


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Jean is not in Jean-Luc, nor Brien in O'Brien, but Saltmarch is in Saltmarch-born."""
    if not (_is_edge(text, start) and _is_edge(text, end)):
        return False
    if start and _HANGUL_PAIR.match(text, start - 1):
        return False
    if start and text[start - 1] in "-'’":
        before = _JOINED_BEFORE.search(text, max(0, start - 30), start)
        if before and before[0][0].isupper():
            return False
    after = _JOINED_AFTER.match(text, end)
    if after and (not after[1] or after[1].isupper()):
        return False
    return not _PARAGRAPH_BREAK.search(text, start, end)


def _is_edge(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    if len(pair) < 2 or not pair.isalnum():
        return True
    return bool(_UNSPACED.search(pair)) and not _KATAKANA_PAIR.match(pair)
