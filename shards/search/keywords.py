"""BM25 over the readable shards, forgiving a misspelt or half-typed word."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from campaigns.models import Campaign
from shards.search.readable import Readable, fetch_binary
from shards.search.terms import WORD, analyse, could_be_name, fold

K1, B = 1.2, 0.75
OTHER_NAME_WEIGHT = 0.8
GUESS_WEIGHT = 0.7
MOST_COMPLETIONS = 12
_POSTING = np.dtype([("shard", ">i8"), ("count", ">i2")])

Postings = dict[str, tuple[np.ndarray, np.ndarray]]  # term: readable rows, and counts in them


@dataclass
class QueryWord:
    typed: str
    terms: list[str]
    weight: float = 1.0
    can_guess: bool = False
    guessed: bool = False


@dataclass
class KeywordScores:
    scores: np.ndarray
    # For each row, how many of the query's own words it has.
    words_found: np.ndarray
    word_count: int
    terms: set[str] = field(default_factory=set)
    corrections: dict[str, str] = field(default_factory=dict)


def query_words(query: str, language: str) -> list[QueryWord]:
    typed = WORD.findall(query)
    analysed = analyse(typed, language)
    only_stop_words = all(word.is_stop for word in analysed.values())
    words: dict[str, QueryWord] = {}
    for at, text in enumerate(typed):
        word = analysed[text]
        if word.is_pieces:
            words.update({term: QueryWord(term, [term]) for term in word.terms})
        elif not word.is_stop:
            words[word.terms[0]] = QueryWord(text, list(word.terms), can_guess=text.isalpha())
        elif only_stop_words or (at and could_be_name(text) and not query.isupper()):
            words[word.terms[0]] = QueryWord(text, list(word.terms))
    return list(words.values())


def score_keywords(
    campaign: Campaign,
    readable: Readable,
    query: str,
    *,
    other_names: Sequence[str] = (),
    as_typed: bool = False,
) -> KeywordScores:
    own = query_words(query, campaign.language)
    extra = []
    if other_names:
        asked = {term for word in own for term in word.terms}
        named = query_words(" ".join(other_names), campaign.language)
        extra = [
            QueryWord(w.typed, w.terms, OTHER_NAME_WEIGHT)
            for w in named
            if asked.isdisjoint(w.terms)
        ]
    postings = _postings(campaign, readable, {term for w in own + extra for term in w.terms})
    unknown = [w for w in own if w.can_guess and not postings.keys() & w.terms]
    if unknown:
        unfinished = own[-1] if as_typed and query.endswith(own[-1].typed) else None
        _guess(campaign, readable, unknown, unfinished, postings)

    result = KeywordScores(np.zeros(len(readable)), np.zeros(len(readable), np.int32), len(own))
    norms = K1 * (1 - B + B * readable.lengths / max(float(readable.lengths.mean()), 1))
    for word in own + extra:
        best = np.zeros(len(readable))
        for term in postings.keys() & word.terms:
            rows, counts = postings[term]
            rarity = math.log(1 + (len(readable) - len(rows) + 0.5) / (len(rows) + 0.5))
            best[rows] = np.maximum(best[rows], rarity * counts * (K1 + 1) / (counts + norms[rows]))
            result.terms.add(term)
        result.scores += word.weight * best
        if word in own:
            result.words_found += best > 0
        if word.guessed:
            result.corrections[word.typed] = word.terms[0]
    return result


def _postings(campaign: Campaign, readable: Readable, terms: Iterable[str]) -> Postings:
    """Only terms that a readable shard has come back, with only those shards."""
    found: Postings = {}
    for term, packed in fetch_binary(
        "SELECT term, string_agg(int8send(shard_id) || int2send(count), '') FROM shards_posting"
        " WHERE campaign_id = %s AND term = ANY(%s) GROUP BY term",
        [campaign.pk, list(terms)],
    ):
        entries = np.frombuffer(packed, _POSTING)
        rows, kept = readable.rows_of(entries["shard"].astype(np.int64))
        if len(rows):
            found[term] = (rows, entries["count"][kept].astype(np.float32))
    return found


def _guess(
    campaign: Campaign,
    readable: Readable,
    words: list[QueryWord],
    unfinished: QueryWord | None,
    postings: Postings,
) -> None:
    """Replace each word's terms with the readable terms that it most likely meant.

    Every candidate goes through the gate before one is chosen, so no secret can crowd one out.
    """
    vocabulary = _vocabulary(campaign)
    candidates = [_candidates(word, vocabulary, word is unfinished) for word in words]
    postings.update(_postings(campaign, readable, set().union(*candidates)))
    for word, distances in zip(words, candidates, strict=True):
        ranked = sorted(
            (distance, -len(postings[term][0]), term)
            for term, distance in distances.items()
            if term in postings
        )
        if ranked:
            nearest = [term for distance, _, term in ranked if distance == ranked[0][0]]
            word.terms = nearest[: MOST_COMPLETIONS if ranked[0][0] == 0 else 2]
            word.weight, word.guessed = GUESS_WEIGHT, True


def _candidates(word: QueryWord, vocabulary: list[str], unfinished: bool) -> dict[str, int]:
    """Terms by their distance from the word. A completion is at distance 0."""
    typed = fold(word.typed)
    # One slip makes too many other short words, unless a capital says that this is a name.
    long_enough = len(typed) >= (4 if word.typed[0].isupper() else 5)
    distances: dict[str, int] = {}
    for form in {typed, *word.terms} if long_enough else ():
        slips = 2 if len(form) >= 7 else int(len(form) >= 4)
        for term, distance, _ in process.extract(
            form, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None
        ):
            if term[0] == form[0] or (distance == 1 and len(form) > 5):
                distances[term] = min(int(distance), distances.get(term, slips))
    if unfinished and len(typed) >= 2:
        distances.update({term: 0 for term in vocabulary if term.startswith(typed)})
        # What has been typed may already run past the stem, as "runni" does.
        distances.update({typed[:end]: 0 for end in range(max(4, len(typed) - 3), len(typed))})
    return distances


def _vocabulary(campaign: Campaign) -> list[str]:
    [(joined,)] = fetch_binary(
        "SELECT string_agg(text, ' ') FROM shards_term WHERE campaign_id = %s", [campaign.pk]
    )
    return (joined or "").split()
