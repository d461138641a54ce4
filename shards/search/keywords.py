"""BM25 over the readable shards, forgiving a misspelt or half-typed word."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from campaigns.models import Campaign
from shards.search.binary import fetch_binary
from shards.search.readable import Readable
from shards.search.terms import LINKED, WORD, analyse, could_be_name, fold

K1, B = 1.2, 0.75
OTHER_NAME_WEIGHT = 0.8
GUESS_WEIGHT = 0.7
PAGE_NAME_COUNT = 2  # as for a title
MOST_COMPLETIONS = 12
# Common terms are both the slowest to fetch and the likeliest to be asked again, so they are kept.
COMMON_POSTINGS, MOST_COMMON_TERMS = 1_000, 100

ByRow = tuple[np.ndarray, np.ndarray]  # readable rows, and a number for each
Postings = dict[str, ByRow]  # how often each term stands in each row


@dataclass
class QueryWord:
    typed: str
    terms: list[str]
    weight: float = 1.0
    can_guess: bool = False
    guessed: bool = False
    rarity: float = 0  # or 0 if no readable shard has it


@dataclass
class KeywordScores:
    words: list[QueryWord]  # the query's own, without the other names of whom it names
    # For each row: its BM25, the share of those words that it has, and their share of the rarity.
    scores: np.ndarray
    coverage: np.ndarray
    rare_coverage: np.ndarray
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
    pages: Mapping[str, Sequence[int]] | None = None,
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
    found = postings.keys() | _on_pages(readable, own, pages or {}).keys()
    unknown = [w for w in own if w.can_guess and found.isdisjoint(w.terms)]
    if unknown:
        unfinished = own[-1] if as_typed and query.endswith(own[-1].typed) else None
        _guess(campaign, readable, unknown, unfinished, postings)
    return _score(readable, own, extra, postings, _on_pages(readable, own, pages or {}))


def _on_pages(
    readable: Readable, words: list[QueryWord], pages: Mapping[str, Sequence[int]]
) -> Postings:
    """Every passage of a page has the words of that page's names."""
    terms = (term for word in words for term in word.terms if term in pages)
    found = {term: np.flatnonzero(np.isin(readable.sources, pages[term])) for term in terms}
    return {
        t: (rows, np.full(len(rows), PAGE_NAME_COUNT)) for t, rows in found.items() if len(rows)
    }


def _score(
    readable: Readable,
    own: list[QueryWord],
    extra: list[QueryWord],
    postings: Postings,
    on_pages: Postings,
) -> KeywordScores:
    result = KeywordScores(own, *np.zeros((3, len(readable))))
    all_rarity = 0.0
    for word in own + extra:
        in_text, in_names = (
            [_bm25(readable, *each[term]) for term in word.terms if term in each]
            for each in (postings, on_pages)
        )
        if not in_text + in_names:
            continue
        rows, scores = _best_of(in_text or in_names)
        # A long book's title must not make its words common.
        word.rarity = _rarity(readable, rows)
        if in_text and in_names:
            rows, scores = _best_of([(rows, scores), *in_names])
        result.scores[rows] += word.weight * scores
        result.terms.update(term for term in word.terms if term in postings or term in on_pages)
        if word in own:
            all_rarity += word.rarity
            result.coverage[rows] += 1
            result.rare_coverage[rows] += word.rarity
        if word.guessed:
            result.corrections[word.typed] = word.terms[0]
    result.coverage /= len(own) or 1
    result.rare_coverage /= all_rarity or 1
    return result


def _rarity(readable: Readable, rows: np.ndarray) -> float:
    return math.log(1 + (len(readable) - len(rows) + 0.5) / (len(rows) + 0.5))


def _bm25(readable: Readable, rows: np.ndarray, counts: np.ndarray) -> ByRow:
    norms = K1 * (1 - B + B * readable.lengths[rows] / readable.mean_length)
    return rows, _rarity(readable, rows) * counts * (K1 + 1) / (counts + norms)


def _best_of(spellings: list[ByRow]) -> ByRow:
    """A shard with several spellings of one word scores for the best of them."""
    if len(spellings) == 1:
        return spellings[0]
    rows, scores = map(np.concatenate, zip(*spellings, strict=True))
    best = np.zeros(rows.max() + 1)
    np.maximum.at(best, rows, scores)
    return (rows := np.flatnonzero(best)), best[rows]


def _postings(campaign: Campaign, readable: Readable, terms: set[str]) -> Postings:
    """Only terms that a readable shard has come back, with only those shards."""
    common = readable.common_terms
    found = {term: common[term] for term in terms if term in common}
    wanted = list(terms - found.keys())
    wanted += [LINKED + term for term in wanted] if readable.follows_links else []
    fetched: dict[str, bytes] = defaultdict(bytes)
    for term, packed in fetch_binary(
        "SELECT term, string_agg(int8send(shard_id << 16 | greatest(count, 1)), '')"
        " FROM shards_posting WHERE campaign_id = %s AND term = ANY(%s) GROUP BY term",
        [campaign.pk, wanted],
    ):
        fetched[term.removeprefix(LINKED)] += packed
    for term, packed in fetched.items():
        entries = np.frombuffer(packed, ">i8").astype(np.int64)
        rows, kept = readable.rows_of(entries >> 16)
        if len(rows):
            found[term] = (rows.astype(np.int32), (entries[kept] & 0xFFFF).astype(np.float32))
            if len(entries) >= COMMON_POSTINGS and len(common) < MOST_COMMON_TERMS:
                common[term] = found[term]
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
        "SELECT string_agg(ltrim(text, %s), ' ') FROM shards_term WHERE campaign_id = %s",
        [LINKED, campaign.pk],
    )
    return (joined or "").split()
