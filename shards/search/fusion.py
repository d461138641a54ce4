"""Words and meaning as one score: a sum of BM25 and cosine, each in standard deviations."""

from dataclasses import dataclass

import numpy as np

from shards.search.keywords import KeywordScores
from shards.search.meaning import exact_cosines, rough_cosines
from shards.search.readable import Readable
from shards.search.standing import by_standing

# In a large campaign nearly every BM25 score is 0, and uncapped, the best would drown out meaning.
MOST_DEVIATIONS = 4
# What having every word of the query is worth, however often: counting them, and weighing them.
COVERAGE_BONUS, RARE_COVERAGE_BONUS = 1, 2
SPREAD_SAMPLE = 128
# Below this, a shard with none of the query's words is not about it.
LEAST_COSINE = 0.3


@dataclass(frozen=True)
class Candidates:
    """The shards that may be results, with an array for each thing known of them."""

    ids: np.ndarray
    relevance: np.ndarray
    cosines: np.ndarray  # NaN without a vector
    coverage: np.ndarray
    standings: np.ndarray

    def scores(self) -> np.ndarray:
        return by_standing(self.relevance, self.standings, self.coverage)

    def best(self, count: int) -> list[int]:
        return np.argsort(-self.scores(), kind="stable")[:count].tolist()


def is_hybrid(meaning_weight: float) -> bool:
    """Either extreme is a pure baseline, for benchmarks, and gets no bonus."""
    return 0 < meaning_weight < 1


def choose_candidates(
    readable: Readable,
    keywords: KeywordScores,
    vector: np.ndarray | None,
    allowed: np.ndarray,
    meaning_weight: float,
    *,
    count: int,
) -> Candidates:
    """The best `count` of the allowed rows by a rough score, each with its exact one."""
    by_words = guess = _by_words(keywords, meaning_weight)
    if vector is None:
        allowed = allowed & (keywords.scores > 0)
    else:
        rough = rough_cosines(readable, vector)
        guess = by_words + meaning_weight * _standardised(rough, rough, by_words)
    rows = _highest(by_standing(guess, readable.standings, keywords.coverage), allowed, count)

    relevance, cosines = by_words[rows], np.full(len(rows), np.nan)
    if vector is not None:
        sample = readable.embedded[:: max(1, len(readable.embedded) // SPREAD_SAMPLE)]
        exact = exact_cosines(readable, np.union1d(rows, sample), vector)
        rows = rows[(keywords.scores[rows] > 0) | (exact[rows] >= LEAST_COSINE)]
        relevance, cosines = by_words[rows], exact[rows]
        relevance += meaning_weight * _standardised(cosines, exact[sample], relevance)
    return Candidates(
        readable.ids[rows], relevance, cosines, keywords.coverage[rows], readable.standings[rows]
    )


def _by_words(keywords: KeywordScores, meaning_weight: float) -> np.ndarray:
    spread = max(keywords.scores.std(), keywords.scores.max() / MOST_DEVIATIONS, 1e-6)
    scores = keywords.scores * ((1 - meaning_weight) / spread)
    if is_hybrid(meaning_weight):
        scores += COVERAGE_BONUS * keywords.coverage + RARE_COVERAGE_BONUS * keywords.rare_coverage
    return scores


def _standardised(cosines: np.ndarray, sample: np.ndarray, by_words: np.ndarray) -> np.ndarray:
    """A shard whose vector is not there yet is taken to be as close as its words suggest."""
    sample = sample[~np.isnan(sample)]
    mean, spread = (sample.mean(), max(sample.std(), 0.05)) if len(sample) else (0, 1)
    return np.where(np.isnan(cosines), np.minimum(by_words, 3), (cosines - mean) / spread)


def _highest(scores: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    """Their rows, in order. Of equal scores, the earlier shards are kept."""
    rows = np.flatnonzero(allowed)
    if len(rows) > count > 0:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return np.sort(rows[np.argsort(-scores[rows], kind="stable")][:count])
