"""The words of a text that carry its meaning, each in one form.

The stored index is stemmed by PostgreSQL instead, in the campaign's language.
"""

import re
from functools import lru_cache

import snowballstemmer

from prose.letters import UNSPACED, fold
from prose.words import FUNCTION_WORDS, words_of

# Cutting words this short stands in for the stemmers of all other languages.
STEM_LETTERS = 6
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The common form of "hire", "hires", "hired" and "hiring"."""
    # A stemmer keeps its word in itself, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word.casefold())


def content_stems(text: str) -> frozenset[str]:
    """The stems of an English text, without its stop words."""
    return frozenset(stem(word) for word in words_of(text) if not is_stop_word(word))


def stems(text: str) -> set[str]:
    """Rough stems for any language. Unspaced scripts go by pairs of characters."""
    runs = _UNSPACED_RUN.findall(text := fold(text))
    pairs = {run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))}
    words = re.findall(r"[^\W_]+", _UNSPACED_RUN.sub(" ", re.sub(r"['’][st]\b", "", text)))
    return pairs | {stem(word)[:STEM_LETTERS] for word in words if not is_stop_word(word)}


def is_stop_word(word: str) -> bool:
    return word.casefold() in FUNCTION_WORDS
