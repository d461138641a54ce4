"""Which of a run's suggestions deserve the GM's attention first."""

from collections import Counter
from collections.abc import Iterable
from math import log2
from typing import NamedTuple

from enrichment.cast import Cast
from enrichment.findings import Finding, Named
from enrichment.rules.log_entries import SURE

BEST = 15
# Below this, a suggestion is folded away even when there is room.
PASSING = 0.5
# Each further card of a kind counts for a little less, so that no kind crowds out the others.
CROWDING = 0.96


class Ranked(NamedTuple):
    id: int
    kind: str
    score: float
    sure: bool = False


def score(finding: Finding, cast: Cast) -> float:
    """How sure the finding is, times how much its subject matters to the source."""
    weight = _prominence(finding.subject, cast)
    if finding.target:
        weight = max(weight, _prominence(finding.target, cast))
    is_bare_name = finding.kind == "entity" and not (finding.text or finding.target)
    return finding.confidence * (weight if is_bare_name else (1 + weight) / 2 + 0.1)


def is_sure(finding: Finding) -> bool:
    return finding.kind == "log_entry" and finding.confidence >= SURE


def best_ids(suggestions: Iterable[Ranked]) -> set[int]:
    """Those to show unfolded. Sure log entries all are, and together take up one place."""
    ordered = sorted(suggestions, key=lambda it: (-it.score, it.id))
    sure = [it for it in ordered if it.sure][:BEST]
    shown: Counter[str] = Counter()
    contenders = []
    for it in ordered:
        if not it.sure and it.score >= PASSING:
            contenders.append((-it.score * CROWDING ** shown[it.kind], it.id))
            shown[it.kind] += 1
    room = BEST - bool(sure)
    return {it.id for it in sure} | {id_ for _, id_ in sorted(contenders)[:room]}


def _prominence(named: Named, cast: Cast) -> float:
    mentions = cast.mention_counts[named.name] or 1
    # One mention is a passing one only in a long text.
    return min(1.0, (0.75 if cast.is_terse else 0.55) + 0.15 * log2(mentions))
