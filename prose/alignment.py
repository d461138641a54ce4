"""Which sentence of an old text each sentence of its new version was."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

# Likeness is in percent. A sentence that has moved as well as changed needs more of it.
ALIKE, ALIKE_ANYWHERE = 60, 85
# Beyond this many comparisons the text was replaced, not edited.
MOST_COMPARISONS = 250_000
_WORD = re.compile(r"\w+")


class Kinship(Enum):
    SAME = auto()
    REWORDED = auto()
    IN_ITS_PLACE = auto()  # it has nothing in common with the sentence that stood there


@dataclass(frozen=True, slots=True)
class Kin:
    old: int
    kinship: Kinship


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, Kin]:
    """By a new sentence's index. No old sentence is used twice."""
    old, new = [*map(_words_of, old)], [*map(_words_of, new)]
    found = {at: Kin(was, Kinship.SAME) for at, was in _identical(old, new).items()}
    free = set(range(len(old))) - {kin.old for kin in found.values()}

    def settle(pairs: Iterator[tuple[int, int]], kinship: Kinship) -> None:
        for at, was in pairs:
            if at not in found and was in free:
                found[at] = Kin(was, kinship)
                free.remove(was)

    left = [at for at in range(len(new)) if at not in found]
    settle(_alike(old, new, sorted(free), left, ALIKE_ANYWHERE), Kinship.REWORDED)
    for run, after, before in list(_gaps(found, free, len(old), len(new))):
        settle(_alike(old, new, sorted({*after, *before}), run, ALIKE), Kinship.REWORDED)
    for run, after, before in list(_gaps(found, free, len(old), len(new))):
        if after == before:
            settle(zip(run, after, strict=False), Kinship.IN_ITS_PLACE)
    return found


def _words_of(sentence: str) -> str:
    return " ".join(_WORD.findall(sentence.casefold())) or sentence


def _identical(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """A sentence that is said more than once is told from its twins by its neighbours."""
    in_old, in_new = Counter(old), Counter(new)
    once = {text: was for was, text in enumerate(old) if in_old[text] == in_new[text] == 1}
    pairs = {at: once[text] for at, text in enumerate(new) if text in once}
    taken = set(pairs.values())
    for step, order in ((1, range(len(new))), (-1, range(len(new) - 1, -1, -1))):
        for at in order:
            was = pairs[at - step] + step if at - step in pairs else -1
            if at not in pairs and 0 <= was < len(old) and was not in taken and old[was] == new[at]:
                pairs[at] = was
                taken.add(was)
    twins: dict[str, deque[int]] = defaultdict(deque)
    for was, text in enumerate(old):
        if was not in taken:
            twins[text].append(was)
    for at, text in enumerate(new):
        if at not in pairs and twins[text]:
            pairs[at] = twins[text].popleft()
    return pairs


def _gaps(
    found: dict[int, Kin], free: set[int], olds: int, news: int
) -> Iterator[tuple[list[int], list[int], list[int]]]:
    """Each unpaired run of new sentences, with the unpaired old ones at its start and its end."""

    def free_from(was: int, step: int) -> list[int]:
        run = []
        while (was := was + step) in free:
            run.append(was)
        return sorted(run)

    for is_paired, group in groupby(range(news), found.__contains__):
        if not is_paired:
            run = list(group)
            above = found[run[0] - 1].old if run[0] else -1
            below = found[run[-1] + 1].old if run[-1] + 1 < news else olds
            yield run, free_from(above, 1), free_from(below, -1)


def _alike(
    old: Sequence[str], new: Sequence[str], olds: list[int], news: list[int], least: int
) -> Iterator[tuple[int, int]]:
    """The likest pairs first. Letters tell of a typo, and words of a swapped phrase."""
    if not 0 < len(olds) * len(news) <= MOST_COMPARISONS:
        return
    were, are = [old[was] for was in olds], [new[at] for at in news]
    by_words = process.cdist(
        [text.split() for text in are],
        [text.split() for text in were],
        scorer=Indel.normalized_similarity,
    )
    likeness = np.maximum(process.cdist(are, were, scorer=fuzz.ratio), np.rint(100 * by_words))
    for i, j in sorted(np.argwhere(likeness >= least).tolist(), key=lambda ij: -likeness[*ij]):
        yield news[i], olds[j]
