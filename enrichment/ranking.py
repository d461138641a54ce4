"""Which of a set's suggestions deserve the GM's attention first."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log2
from typing import NamedTuple

from enrichment.cast import Cast
from enrichment.findings import PARTY, Finding, Named
from prose.words import words_of

# How many gathered cards show, and how many suggestions each of them holds.
BEST = 15
MOST_GATHERED = 10
# Below `PASSING`, a suggestion shows only where few others do, and below `FAINT` never.
PASSING, FAINT = 0.5, 0.44
# A newcomer's first line makes up this much of what its few mentions lack, if it has these words.
INTRODUCED, TELLING_WORDS = 0.7, 6
# Each further card of a kind counts for a little less, so that no kind crowds out the others.
CROWDING = 0.96
# A card's further suggestions cost no further press, and add this share of their scores.
COMPANY = 0.15
SURE = 0.75


class Ranked(NamedTuple):
    id: int
    kind: str
    score: float
    sure: bool = False
    about: str = ""  # those of one kind about the same entity are one card


def score(finding: Finding, cast: Cast) -> float:
    """How sure the finding is, times how much its subject matters to the source."""
    concerned = (finding.subject, finding.target, finding.holder, *finding.others)
    weight = max(_prominence(named, cast) for named in concerned if named)
    if finding.kind == "entity" and not finding.target:
        told = min(1, len(words_of(finding.text)) / TELLING_WORDS) if finding.introduces else 0
        return finding.confidence * (weight + (1 - weight) * INTRODUCED * told)
    # A death, a new holder or a settled hook leaves the wiki wrong until it is accepted.
    is_change = finding.status or finding.holder or finding.resolves
    return finding.confidence * ((1 + weight) / 2 + (0.3 if is_change else 0.1))


def is_sure(finding: Finding) -> bool:
    return finding.kind == "log_entry" and finding.confidence >= SURE


def mentions_of(named: Named, cast: Cast) -> int:
    return cast.mention_counts[named.name] or 1


def best_cards(suggestions: Iterable[Ranked], room: int = BEST) -> list[list[Ranked]]:
    """The gathered cards to show unfolded."""
    gathered: dict[object, list[Ranked]] = defaultdict(list)
    for place, it in enumerate(sorted(suggestions, key=lambda it: (-it.score, it.id))):
        if it.score >= (FAINT if place < room else PASSING):
            gathered[it.kind, it.about or it.id].append(it)
    cards = sorted((card[:MOST_GATHERED] for card in gathered.values()), key=_worth, reverse=True)
    shown: Counter[str] = Counter()
    contenders = []
    for card in cards:
        contenders.append((-_worth(card) * CROWDING ** shown[card[0].kind], card))
        shown[card[0].kind] += 1
    return [card for _, card in sorted(contenders)[:room]]


def _worth(card: list[Ranked]) -> float:
    return card[0].score + COMPANY * sum(it.score for it in card[1:])


def _prominence(named: Named, cast: Cast) -> float:
    # A heading names what a whole part of the notes is about.
    if named == PARTY or named in cast.in_headings:
        return 1.0
    # One mention is a passing one only in a long text.
    return min(1.0, (0.75 if cast.is_terse else 0.55) + 0.15 * log2(mentions_of(named, cast)))
