"""Which of a campaign's relationship types a stray one most resembles, and which way round."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from enrichment.findings import KnownType
from enrichment.language.senses import TIE
from enrichment.language.ties import ENDS
from enrichment.type_names import type_name
from prose.stems import stem
from prose.words import FUNCTION_WORDS

Embed = Callable[[Sequence[str]], np.ndarray]

MEANING_WEIGHT = 0.7
SAME_ENDS = 0.5
CLEAR_LEAD = 1.5
# A type's own name says more about it than one of its many everyday wordings does.
EVERYDAY_DISCOUNT = 0.92


class SimilarType(NamedTuple):
    name: str
    reverse: bool
    score: float


class _Wording(NamedTuple):
    type: str
    reverse: bool
    words: str
    weight: float


def similar_types(
    name: str, types: Sequence[KnownType], embed: Embed | None = None
) -> list[SimilarType]:
    """Every type, best first: by spelling, and by meaning too if `embed` gives unit vectors."""
    wordings = [w for known in types for w in _wordings(known)]
    if not wordings:
        return []
    first, *others = _ranked(name, wordings, embed)
    if not others or first.score < CLEAR_LEAD * others[0].score:
        return [first, *others]
    # Far behind the best match, the runners-up are mostly noise, unless they resemble that match.
    kinship = {
        it.name: it.score + SAME_ENDS * _points_alike(it.name, first.name)
        for it in _ranked(first.name, wordings, embed)
    }
    others.sort(key=lambda it: -(it.score + first.score * kinship[it.name]))
    return [first, *others]


def _points_alike(one: str, other: str) -> bool:
    """Whether two types lead to the same kinds of entity."""
    return one in ENDS and other in ENDS and ENDS[one][1] == ENDS[other][1]


def _ranked(name: str, wordings: list[_Wording], embed: Embed | None) -> list[SimilarType]:
    wanted = type_name(name).replace("_", " ")
    scores = np.array([_spelling(wanted, wording.words) for wording in wordings])
    if embed:
        vectors = embed([wanted, *(wording.words for wording in wordings)])
        scores = (1 - MEANING_WEIGHT) * scores + MEANING_WEIGHT * (vectors[1:] @ vectors[0])
    scores *= [wording.weight for wording in wordings]
    best: dict[str, SimilarType] = {}
    for index in np.argsort(-scores, kind="stable"):
        wording = wordings[index]
        best.setdefault(
            wording.type, SimilarType(wording.type, wording.reverse, float(scores[index]))
        )
    return list(best.values())


def _wordings(known: KnownType) -> list[_Wording]:
    own = [(False, known.name), (False, known.label)]
    own += [(True, known.inverse_name), (True, known.inverse_label)]
    wordings = [
        _Wording(known.name, reverse and not known.symmetric, type_name(words).replace("_", " "), 1)
        for reverse, words in own
        if words
    ]
    for reverse, label in ((False, known.name), (True, f"{known.name}_back")):
        wordings += [
            _Wording(known.name, reverse, words.removeprefix("be "), EVERYDAY_DISCOUNT)
            for words in TIE.examples.get(label, [])
        ]
    return list(dict.fromkeys(wordings))


def _spelling(one: str, other: str) -> float:
    """Mostly the words that carry meaning; a little the last, since "by" turns a verb round."""
    likeness = fuzz.token_set_ratio(_stems(one), _stems(other)) / 100
    return (
        0.7 * likeness**2
        + 0.15 * fuzz.ratio(one, other) / 100
        + 0.15 * (_tail(one) == _tail(other))
    )


def _stems(words: str) -> str:
    return " ".join(stem(word) for word in words.split() if word not in FUNCTION_WORDS) or words


def _tail(words: str) -> str:
    last = words.rpartition(" ")[2]
    if last in ("in", "at", "on", "within", "inside", "near"):
        return "place"
    return last if last in FUNCTION_WORDS else ""
