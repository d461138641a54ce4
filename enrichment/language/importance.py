"""How much a sentence of play will matter later, by a head that `benchmarks.fit_events` fits."""

from collections.abc import Mapping
from functools import cache
from math import log

import numpy as np

from ai.heads import Head
from enrichment.findings import PARTY
from enrichment.language.grammar.clauses import Mood
from enrichment.language.reading import Reading
from enrichment.language.retelling import masked
from enrichment.language.senses import FOLDER, vector_of

HEAD_FILE = FOLDER / "importance.npz"
# Beside the vectors' many small numbers, a count would otherwise go almost unpenalised.
COUNTS_SCALE = 0.4
# A shorter account keeps more of what matters, down to about this many names.
FEWEST_MENTIONS, MOST_MENTIONS = 25, 300


def importance(reading: Reading, mention_counts: Mapping[str, int]) -> float:
    """About 1 for an event that a GM would surely log, and 0 for one that nobody would."""
    return float(_head().scores(features(reading, mention_counts))[0])


def features(reading: Reading, mention_counts: Mapping[str, int]) -> np.ndarray:
    meaning = vector_of(masked(reading))
    named = [it for it in reading.named if it != PARTY]
    most = max(mention_counts.values(), default=1)
    moods = [clause.mood for clause in reading.clauses]
    counts = [
        log(np.clip(sum(mention_counts.values()), FEWEST_MENTIONS, MOST_MENTIONS)),
        log(1 + len(named)),
        *(any(it.kind == kind for it in named) for kind in ("location", "item", "faction")),
        # One who is named less often than the heroes is news.
        any(mention_counts.get(it.name, 1) <= max(2, most / 4) for it in named),
        PARTY in reading.named,
        log(1 + sum(word.pos != "PUNCT" for word in reading.words)),
        sum(word.quoted for word in reading.words) / len(reading.words),
        *(moods.count(mood) / max(1, len(moods)) for mood in (Mood.ASSERTED, Mood.PLANNED)),
        bool(reading.deaths),
        bool(reading.promises),
        any(it.clause.is_asserted for it in reading.handovers),
        any(it.is_asserted for it in reading.ties),
    ]
    return np.concatenate([meaning, COUNTS_SCALE * np.array(counts)])


@cache
def _head() -> Head:
    return Head.load(HEAD_FILE)
