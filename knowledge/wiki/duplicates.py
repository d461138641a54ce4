"""Entities that may be one and the same, going by their names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from campaigns.viewpoints import Viewpoint
from knowledge.directory import Directory, Known, directory_of
from knowledge.models import Distinction, EntityKind
from prose.names import name_key
from prose.words import is_everyday, word_set

LEAST_LIKENESS = 84
_PART_OF_A_NAME = 80
# A short name inside more longer ones than this is a family's name, or a town's.
_MOST_HOLDERS = 2
_MOST_NAMESAKES = 20
_ROWS_AT_ONCE = 1000
_NUMBER = re.compile(r"\d|^[ivx]{1,4}$")
_FILLERS = word_set("the of")
_TITLES = word_set(
    "lord lady sir dame king queen prince princess duke duchess baron baroness count countess "
    "captain capt commander general sergeant lieutenant mayor master mistress madam madame "
    "mr mrs ms miss dr doctor professor father mother brother sister saint st"
)


class _Name(NamedTuple):
    known: Known
    key: str  # its words, sorted
    words: frozenset[str]  # without titles
    titles: frozenset[str]
    numbers: frozenset[str]

    @classmethod
    def of(cls, name: str, known: Known) -> "_Name":
        return cls(known, *_taken_apart(name))


@lru_cache(maxsize=20_000)
def _taken_apart(name: str) -> tuple[str, frozenset[str], frozenset[str], frozenset[str]]:
    key = name_key(name)
    every = frozenset(re.findall(r"\w+", key.replace("'", "")) or [key])
    words = (every - _FILLERS - _TITLES) or every
    numbers = frozenset(filter(_NUMBER.search, words))
    return " ".join(sorted(words)), words, (every & _TITLES) - words, numbers


@dataclass(frozen=True)
class Pair:
    first: Known
    second: Known
    likeness: float

    @property
    def reason(self) -> str:
        if self.likeness == 100:
            return "The same name"
        return "Part of the name" if self.likeness == _PART_OF_A_NAME else "Spelt much alike"


def lookalikes(directory: Directory, names: Iterable[str], kind: str) -> list[Known]:
    """The entities that a new one with these names may duplicate, likeliest first."""
    new = Known(0, 0, "", kind, (), (), ())
    typed = [_Name.of(name, new) for name in names if name.strip()]
    scores: dict[Known, float] = {}
    for old in _names(directory):
        if score := max((_likeness(name, old) for name in typed), default=0):
            scores[old.known] = max(score, scores.get(old.known, 0))
    return sorted(scores, key=lambda known: -scores[known])[:5]


@lru_cache(maxsize=4)
def _pairs_in(directory: Directory) -> list[Pair]:
    """A directory stays the same object for as long as its names do."""
    return _pairs(_names(directory))


def likely_duplicates(viewpoint: Viewpoint) -> list[Pair]:
    pairs = _pairs_in(directory_of(viewpoint))
    apart = set(Distinction.objects.of(viewpoint.campaign).values_list("first", "second"))
    return [pair for pair in pairs if (pair.first.id, pair.second.id) not in apart]


def _names(directory: Directory) -> list[_Name]:
    return [_Name.of(name, known) for known in directory for name in known.names]


def _likeness(one: _Name, other: _Name) -> float:
    """From 0, for names that are no cause to ask, to 100."""
    likeness = fuzz.ratio(one.key, other.key, score_cutoff=LEAST_LIKENESS)
    short, long = sorted((one.words, other.words), key=len)
    if not likeness and not short < long:
        return 0
    # Guard 1 is not Guard 2, nor Lord Vane his Lady.
    if one.numbers != other.numbers or (one.titles and other.titles and one.titles != other.titles):
        return 0
    kinds = {one.known.kind, other.known.kind} - {EntityKind.OTHER}
    if likeness == 100 or len(kinds) > 1:
        return 100 if likeness == 100 else 0
    if short < long:
        distinctive = len(short) > 1 or not is_everyday(*short) or kinds == {EntityKind.CHARACTER}
        return _PART_OF_A_NAME if distinctive else 0
    # What the two share says nothing: North Gate is not South Gate.
    own = [" ".join(sorted(words)) for words in (short - long, long - short)]
    return likeness if fuzz.ratio(*own) >= 70 else 0


def _pairs(names: list[_Name]) -> list[Pair]:
    best: dict[tuple[int, int], Pair] = {}
    for one, other in (*_spelt_alike(names), *_inside_another(names)):
        first, second = sorted((one.known, other.known), key=lambda known: known.id)
        if first is not second and (likeness := _likeness(one, other)):
            old = best.get((first.id, second.id))
            if old is None or old.likeness < likeness:
                best[first.id, second.id] = Pair(first, second, likeness)
    return sorted(best.values(), key=lambda p: (-p.likeness, p.first.name, p.first.id, p.second.id))


def _spelt_alike(names: list[_Name]) -> Iterator[tuple[_Name, _Name]]:
    by_numbers: dict[frozenset[str], dict[str, list[_Name]]] = defaultdict(dict)
    for name in names:
        by_numbers[name.numbers].setdefault(name.key, []).append(name)
    for by_key in by_numbers.values():
        keys = list(by_key)
        for namesakes in by_key.values():
            yield from combinations(namesakes[:_MOST_NAMESAKES], 2)
        for at in range(0, len(keys) - 1, _ROWS_AT_ONCE):
            rows, columns = keys[at : at + _ROWS_AT_ONCE], keys[at:]
            scores = process.cdist(rows, columns, score_cutoff=LEAST_LIKENESS, dtype=np.uint8)
            for row, column in zip(*np.nonzero(scores), strict=True):
                if row < column:
                    yield by_key[rows[row]][0], by_key[columns[column]][0]


def _inside_another(names: list[_Name]) -> Iterator[tuple[_Name, _Name]]:
    having: dict[str, set[int]] = defaultdict(set)
    for at, name in enumerate(names):
        for word in name.words:
            having[word].add(at)
    for name in names:
        rows = set.intersection(*sorted((having[word] for word in name.words), key=len))
        longer = [names[at] for at in rows if names[at].key != name.key]
        longer = [other for other in longer if other.known.kind == name.known.kind]
        if len({other.known.id for other in longer}) <= _MOST_HOLDERS:
            yield from ((name, other) for other in longer)
