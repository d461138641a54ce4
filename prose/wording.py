"""Comparing two wordings without a database: which words matter, and where a quote stands."""

import re
import unicodedata

SMALL_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being but by can could
    did do does for from had has have he her him his how i if in into is it its me my of on or our
    s she so some t than that the their them then there these they this those to up us was we were
    what when where which who whom whose why will with would you your""".split()  # noqa: SIM905
)
NEGATION = re.compile(r"\b(?:not|no|never|nobody|none|nothing|neither|nor|cannot)\b|n['’]t\b", re.I)
UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
DOUBLED = re.compile(r"([a-z])\1$")  # As in "running".
# Cutting words this short is a stemmer that is rough in every language.
STEM_LETTERS = 6


def stems(text: str) -> set[str]:
    """The words that carry meaning, roughly stemmed. Unspaced scripts go by pairs of characters."""
    text = unicodedata.normalize("NFKC", text).casefold()
    pairs = {
        run[at : at + 2] for run in UNSPACED.findall(text) for at in range(max(1, len(run) - 1))
    }
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", UNSPACED.sub(" ", text)))
    words = set(re.findall(r"[^\W_]+", bare)) - SMALL_WORDS
    return pairs | {DOUBLED.sub(r"\1", ENDING.sub("", word))[:STEM_LETTERS] for word in words}


def negates(text: str) -> bool:
    return bool(NEGATION.search(text))


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """Where the text has these words, whatever their case, spacing and punctuation."""
    words = re.findall(r"[^\W_]+", quote)
    if not words:
        return None
    pattern = r"[\W_]*".join(map(re.escape, words))
    if not UNSPACED.search(quote):
        pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
    found = re.search(pattern, text, re.I)
    return found.span() if found else None
