"""Whether two whole texts are versions of one another."""

import re
import unicodedata

from rapidfuzz.distance import Levenshtein

from prose.letters import UNSPACED
from prose.stems import stems

# Headings, speakers' names and fields' labels are alike in all that is made from one template.
_FRAME = re.compile(r"^#{1,6} .*|^[-*> ]*+[^\W\d][\w '’()-]{0,40}\**[:：]|\]\([^()\n]*+\)", re.M)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_RUN_OF_WORDS = re.compile(rf"(?<!\S)(?:[^\W\d_]+,? ){{4}}[^\W\d_]+|[{UNSPACED}]{{10}}")
# In a text of no more words than this, a few corrections leave few runs of three unchanged.
SHORT_WORDS = 60
LEAST_SHARE = 0.5


def resemblance(a: str, b: str, *, may_grow: bool = False) -> float:
    """The share of its runs of three words that each has in the other, or of a short text's words.

    With `may_grow` only the shorter text counts, so a log resembles itself with a month added.
    """
    words = [_words(a), _words(b)]
    if not all(words):
        return float(a.split() == b.split())
    runs = [set(map(hash, zip(it, it[1:], it[2:], strict=False))) for it in words]
    whole = (min if may_grow else max)(map(len, runs))
    # One run more, so that half of a tiny text is not enough.
    share = len(runs[0] & runs[1]) / (whole + 1)
    if max(map(len, words)) > SHORT_WORDS:
        return share
    length, corrections = max(map(len, words)), Levenshtein.distance(*words)
    if corrections <= max(1, length / 3):
        share = max(share, 1 - corrections / length)
    first, second = (stems(" ".join(it)) or set(it) for it in words)
    return max(share, 2 * len(first & second) / (len(first) + len(second)))


def telling_phrases(text: str, count: int) -> list[str]:
    """Some verbatim phrases from all over a text, by which a search finds its other versions."""
    phrases = list(dict.fromkeys(_RUN_OF_WORDS.findall(text)))
    return phrases[:: max(1, len(phrases) // count)][:count]


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(_FRAME.sub(" ", text)) or _WORD.findall(text)
