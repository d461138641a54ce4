"""Whether a suggestion only says again, perhaps in other words, what has been said."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from enrichment.language.lexicon import TURNING_POINTS
from knowledge.words import content_stems, is_negation, is_number, is_word, stem, words_of

SHARED_STEMS = 0.75
SAME_LETTERS = 90
SHARED_BY_ONE_EVENT = 3
SAME_MEANING = {
    stem(word): stem(group.split()[0])
    for group in (
        "kill slay slew slain murder",
        "steal stole stolen take took taken",
        "die perish dead",
        "buy bought purchase",
        "sell sold",
        "give gave given hand",
        "flee fled escape",
        "find found discover uncover",
        "meet met encounter",
        "hire recruit employ",
        "fear afraid scared terrified",
        "arrive reach came",
        "tell told reveal",
    )
    for word in group.split()
}


def repeats(text: str, earlier: str, *, names: Iterable[str] = ()) -> bool:
    """`names` are those of the entity that both texts are about, and so tell nothing apart."""
    given = content_stems(" ".join(names))
    new, old = _gist(text) - given, _gist(earlier) - given
    if not new:
        return bool(old) or text == earlier
    # A new number, name or "not" is news, however alike the rest is.
    told = _telling_words(text) - given - content_stems(earlier)
    if told or _is_denial(text) != _is_denial(earlier):
        return False
    # So is another deed: to bribe the old harbour master is not to kill him.
    if (new - old) & TURNING_POINTS and (old - new) & TURNING_POINTS:
        return False
    if len(new & old) >= SHARED_STEMS * len(new):
        return True
    is_unspaced = text.upper() == text.lower()
    return is_unspaced and fuzz.ratio(text, earlier) >= SAME_LETTERS


def retells(text: str, earlier: str, *, names: Iterable[str] = ()) -> bool:
    """Whether two log entries of one session tell the same event, one of them at more length."""
    names = list(names)
    if repeats(text, earlier, names=names):
        return True
    given = content_stems(" ".join(names))
    new, old = _gist(text) - given, _gist(earlier) - given
    if len(old) >= 2 and repeats(earlier, text, names=names):
        return True
    # The same deed done to the same thing, with other details around it.
    told = [_telling_words(it) - given for it in (text, earlier)]
    counts = [content_stems(" ".join(filter(is_number, words_of(it)))) for it in (text, earlier)]
    others = [words - numbers for words, numbers in zip(told, counts, strict=True)]
    is_same_deed = new & old & TURNING_POINTS and len(new & old) >= SHARED_BY_ONE_EVENT
    is_same_cast = all(one <= other or other <= one for one, other in (counts, others))
    return bool(names and is_same_deed and is_same_cast) and _is_denial(text) == _is_denial(earlier)


def _gist(text: str) -> frozenset[str]:
    """The stems that carry the meaning, with adverbs left out and plain synonyms made one."""
    words = (word for word in words_of(text) if not (word.endswith("ly") and is_word(word[:-2])))
    return frozenset(SAME_MEANING.get(it, it) for it in content_stems(" ".join(words)))


def _telling_words(text: str) -> frozenset[str]:
    words = words_of(text)
    telling = [w for i, w in enumerate(words) if is_number(w) or (i and w[0].isupper())]
    return content_stems(" ".join(telling))


def _is_denial(text: str) -> bool:
    return any(map(is_negation, words_of(text)))
