"""Finding a model's quote in the source, so that what is stored is the author's own words."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from enrichment.text.sentences import Sentence, said_in
from knowledge.words import words_of

MIN_QUOTE_CHARACTERS = 8
MIN_LIKENESS = 88


def find_quote(quote: str, sentences: Sequence[Sentence]) -> Sentence | None:
    """The sentence that holds most of the quote, allowing for small slips in copying."""
    wanted = " ".join(words_of(said_in(quote))).casefold()
    if len(wanted) < MIN_QUOTE_CHARACTERS:
        return None
    best, best_share = None, 0.0
    for sentence in sentences:
        words = sentence.words.casefold()
        shorter = min(len(words), len(wanted))
        # A short sentence turns up inside almost any invented quote.
        if shorter < len(wanted) / 3:
            continue
        share = fuzz.partial_ratio(wanted, words, score_cutoff=MIN_LIKENESS) * shorter
        if share > best_share:
            best, best_share = sentence, share
    return best
