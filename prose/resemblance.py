"""Whether two whole texts are versions of one another."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from prose.alignment import Kinship, align
from prose.letters import UNSPACED
from prose.sentences import sentences
from prose.stems import stems

# Headings, speakers' names and fields' labels are alike in all that is made from one template.
_FRAME = re.compile(r"^#{1,6} .*|^[-*> ]*+[^\W\d][\w '’()-]{0,40}\**[:：]|\]\([^()\n]*+\)", re.M)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_RUN_OF_WORDS = re.compile(rf"(?<!\S)(?:[^\W\d_]+,? ){{4}}[^\W\d_]+|[{UNSPACED}]{{10}}")
# In a text of no more words than this, a few corrections leave few runs of three unchanged.
SHORT_WORDS = 60
LEAST_SHARE = 0.5
# The share of a text that a correction may write anew, and that if it takes most of a section.
MOST_WRITTEN_OVER, MOST_OF_A_SECTION = 0.05, 0.01
FEW_WORDS = 2  # a field's new value, say
_BEFORE_HEADING = re.compile(r"^(?=#{1,6} )", re.M)


class _Sentence(NamedTuple):
    section: int
    words: list[str]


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


def is_written_over(old: str, new: str) -> bool:
    """Whether other sentences have taken the place of some, as in two fillings of one template.

    Rewording is not that, and neither is only adding or only removing.
    """
    before, after = _sentences(old), _sentences(new)
    kins = align(*([" ".join(it.words) for it in text] for text in (before, after)))
    heirs = {at: kin.old for at, kin in kins.items() if kin.kinship != Kinship.IN_ITS_PLACE}
    kept, sizes, lost = set(heirs.values()), Counter[int](), Counter[int]()
    for at, sentence in enumerate(before):
        sizes[sentence.section] += len(sentence.words)
        lost[sentence.section] += 0 if at in kept else len(sentence.words)
    fresh = sum(len(it.words) for at, it in enumerate(after) if at not in heirs)
    takes_a_section = any(2 * lost[section] > size for section, size in sizes.items())
    most = MOST_OF_A_SECTION if takes_a_section else MOST_WRITTEN_OVER
    return min(lost.total(), fresh) > max(most * sizes.total(), FEW_WORDS)


def telling_phrases(text: str, count: int) -> list[str]:
    """Some verbatim phrases from all over a text, by which a search finds its other versions."""
    phrases = list(dict.fromkeys(_RUN_OF_WORDS.findall(text)))
    return phrases[:: max(1, len(phrases) // count)][:count]


def _sentences(text: str) -> list[_Sentence]:
    return [
        _Sentence(number, words)
        for number, section in enumerate(_BEFORE_HEADING.split(text))
        for sentence in sentences(section)
        if (words := _WORD.findall(_FRAME.sub(" ", sentence).casefold()))
    ]


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(_FRAME.sub(" ", text)) or _WORD.findall(text)
