"""Words that follow each other in a query, as "red dragon" does, count for more when a text has
them so. The index holds no positions, so this reads the texts of the best few shards."""

import re
from collections.abc import Sequence
from itertools import pairwise

from shards.search.keywords import QueryWord
from shards.search.terms import analyse, fold

MOST_WORDS_BETWEEN = 2
MOST_CHARACTERS = 4_000


def phrase_shares(texts: Sequence[str], words: Sequence[QueryWord], language: str) -> list[float]:
    """For each text, the share of the query's neighbouring words that are neighbours in it too."""
    place_of_term = {term: place for place, word in enumerate(words) for term in word.terms}
    # A stem begins as its word does, so few of a text's words need stemming.
    beginnings = "|".join(sorted({re.escape(term[:2]) for term in place_of_term}))
    likely = re.compile(rf"\b(?:{beginnings})[^\W_]*")
    matches = [list(likely.finditer(fold(text[:MOST_CHARACTERS]))) for text in texts]
    place_of = {
        word: place_of_term[term]
        for word, analysed in analyse((m[0] for each in matches for m in each), language).items()
        for term in analysed.terms
        if term in place_of_term
    }

    def pairs_among(found: list[re.Match[str]]) -> set[int]:
        return {
            place_of[first[0]]
            for first, second in pairwise(match for match in found if match[0] in place_of)
            if place_of[second[0]] == place_of[first[0]] + 1
            and len(first.string[first.end() : second.start()].split()) <= MOST_WORDS_BETWEEN
        }

    return [len(pairs_among(found)) / max(len(words) - 1, 1) for found in matches]
