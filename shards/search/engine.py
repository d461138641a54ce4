"""Hybrid search of a viewpoint's canon: a sum of BM25 and cosine, each in standard deviations."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Q

from ai.embeddings import Embedder, EmbeddingUnavailable
from campaigns.errors import BadInput
from campaigns.jobs.queue import enqueue
from campaigns.limits import QUERY_CHARACTERS, storable
from campaigns.viewpoints import Viewpoint
from shards.models import Shard
from shards.search.keywords import KeywordScores, score_keywords
from shards.search.meaning import exact_cosines, rough_cosines
from shards.search.readable import Readable, readable_by
from shards.vectors import current_embedder, resize_vectors

MEANING_WEIGHT = 0.4
# In a large campaign nearly every BM25 score is 0, and uncapped, the best would drown out meaning.
MOST_DEVIATIONS = 7
# What having every word of the query is worth, beside how rare and how often.
COVERAGE_BONUS = 2
CANDIDATES = 200
SPREAD_SAMPLE = 256
# Below this, a shard with none of the query's words is not about it.
LEAST_COSINE = 0.3
_STANDING_WEIGHTS = {b"h": 1.05, b"p": 0.95, b"r": 0.6}


@dataclass(frozen=True)
class Hit:
    shard: Shard
    score: float
    cosine: float | None = None
    coverage: float = 0  # the share of the query's words that it has


@dataclass
class Results:
    hits: list[Hit] = field(default_factory=list)
    terms: set[str] = field(default_factory=set)  # what matched, for highlights
    corrections: dict[str, str] = field(default_factory=dict)  # typed word: the term used
    by_meaning: bool = False


def checked_query(query: str) -> str:
    query = storable(query)
    if len(query) > QUERY_CHARACTERS:
        raise BadInput(f"A query can have at most {QUERY_CHARACTERS:,} characters.")
    if not query.strip():
        raise BadInput("The query is empty. Type what to look for.")
    return query


def search(
    viewpoint: Viewpoint,
    query: str,
    *,
    limit: int = 10,
    where: Q | None = None,
    other_names: Sequence[str] = (),
    as_typed: bool = False,
    meaning_weight: float = MEANING_WEIGHT,
    candidates: int = CANDIDATES,
) -> Results:
    """`where` narrows what the gate gives. With `as_typed`, the last word may be unfinished."""
    query, embedder = checked_query(query), current_embedder()
    readable = readable_by(viewpoint, embedder.name)
    if not len(readable):
        return Results()
    keywords = score_keywords(
        viewpoint.campaign, readable, query, other_names=other_names, as_typed=as_typed
    )
    vector = _embed(embedder, query, readable) if meaning_weight else None
    if vector is not None and len(vector) != readable.dimensions:
        enqueue(resize_vectors, viewpoint.campaign, size=len(vector))
        vector = None
    by_words = _by_words(keywords, meaning_weight)
    allowed = _allowed(viewpoint, readable, where)

    cosines = np.full(len(readable), np.nan)
    scores = _by_standing(by_words, readable, keywords)
    if vector is not None:
        rough = rough_cosines(readable, vector)
        guess = by_words + meaning_weight * _standardised(rough, rough, by_words)
        rows = _best(_by_standing(guess, readable, keywords), allowed, max(candidates, limit))
        sample = np.sort(readable.embedded)[:: max(1, len(readable.embedded) // SPREAD_SAMPLE)]
        cosines = exact_cosines(readable, np.union1d(rows, sample), vector)
        fused = by_words + meaning_weight * _standardised(cosines, cosines[sample], by_words)
        scores = _by_standing(fused, readable, keywords)
        allowed = np.zeros(len(readable), bool)
        allowed[rows] = True

    rows = _best(scores, allowed & ((keywords.scores > 0) | (cosines >= LEAST_COSINE)), limit)
    # The arrays may be a moment old, so the results themselves load through the gate.
    loaded = Shard.objects.canon(viewpoint).filter(id__any=readable.ids[rows])
    shards = {shard.pk: shard for shard in loaded}
    hits = [
        Hit(
            shards[shard_id],
            round(float(scores[row]), 4),
            None if np.isnan(cosines[row]) else float(cosines[row]),
            int(keywords.words_found[row]) / max(keywords.word_count, 1),
        )
        for row, shard_id in zip(rows, readable.ids[rows].tolist(), strict=True)
        if shard_id in shards
    ]
    return Results(hits, keywords.terms, keywords.corrections, by_meaning=vector is not None)


def _by_words(keywords: KeywordScores, meaning_weight: float) -> np.ndarray:
    spread = max(keywords.scores.std(), keywords.scores.max() / MOST_DEVIATIONS, 1e-6)
    scores = (1 - meaning_weight) * keywords.scores / spread
    if 0 < meaning_weight < 1:  # either extreme is a pure baseline, for benchmarks
        scores += COVERAGE_BONUS * keywords.words_found / max(keywords.word_count, 1)
    return scores


def _embed(embedder: Embedder, query: str, readable: Readable) -> np.ndarray | None:
    if not len(readable.embedded):
        return None
    try:
        return embedder.embed([query])[0]
    except EmbeddingUnavailable:
        return None


def _allowed(viewpoint: Viewpoint, readable: Readable, where: Q | None) -> np.ndarray:
    if not where:
        return np.ones(len(readable), bool)
    ids = Shard.objects.canon(viewpoint).filter(where).values_list("id", flat=True)
    return np.isin(readable.ids, np.fromiter(ids, np.int64))


def _standardised(cosines: np.ndarray, sample: np.ndarray, by_words: np.ndarray) -> np.ndarray:
    """A shard whose vector is not there yet is taken to be as close as its words suggest."""
    sample = sample[~np.isnan(sample)]
    mean, spread = (sample.mean(), max(sample.std(), 0.05)) if len(sample) else (0, 1)
    return np.where(np.isnan(cosines), np.minimum(by_words, 3), (cosines - mean) / spread)


def _by_standing(scores: np.ndarray, readable: Readable, keywords: KeywordScores) -> np.ndarray:
    """What happened outranks what was planned, and reference comes after the campaign's own."""
    weighted = scores.copy()
    for letter, weight in _STANDING_WEIGHTS.items():
        rows = readable.standings == letter
        weighted[rows] += (weight - 1) * np.abs(scores[rows])
    _lift_account_over_plans(weighted, readable, keywords)
    reference = readable.standings == b"r"
    complete = ~reference & (keywords.words_found >= max(keywords.word_count, 1))
    if reference.any() and complete.any():
        # However often a rulebook repeats the words, the three best own shards with them all lead.
        ceiling = np.sort(weighted[complete])[-3:][0] - 0.001
        weighted[reference] -= max(0, weighted[reference].max() - ceiling)
    return weighted


def _lift_account_over_plans(
    scores: np.ndarray, readable: Readable, keywords: KeywordScores
) -> None:
    """Plans are terse, so a small weight does not put the longer account of the outcome first."""
    found = keywords.words_found
    planned = np.flatnonzero((readable.standings == b"p") & (found > 0))
    if not len(planned):
        return
    plan = planned[scores[planned].argmax()]
    as_relevant = (found >= found[plan]) & (2 * found > keywords.word_count)
    accounts = np.flatnonzero((readable.standings == b"h") & as_relevant)
    if len(accounts):
        account = accounts[scores[accounts].argmax()]
        scores[account] = max(scores[account], scores[plan] + 0.001)


def _best(scores: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    rows = np.flatnonzero(allowed)
    if len(rows) > count > 0:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return rows[np.argsort(-scores[rows], kind="stable")][:count]
