"""Whether a suggestion only says again, perhaps in other words, what has been said."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from enrichment.text.words import content_stems, is_negation, is_number, words_of

SHARED_STEMS = 0.75
SAME_LETTERS = 90


def repeats(text: str, earlier: str, *, names: Iterable[str] = ()) -> bool:
    """`names` are those of the entity that both texts are about, and so tell nothing apart."""
    given = content_stems(" ".join(names))
    new, old = content_stems(text) - given, content_stems(earlier) - given
    if not new:
        return bool(old) or text == earlier
    # A new number, name or "not" is news, however alike the rest is.
    if (_telling_words(text) - given) - old or _is_denial(text) != _is_denial(earlier):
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
    is_substantial = len(content_stems(earlier) - content_stems(" ".join(names))) >= 2
    return is_substantial and repeats(earlier, text, names=names)


def _telling_words(text: str) -> frozenset[str]:
    words = words_of(text)
    telling = [w for i, w in enumerate(words) if is_number(w) or (i and w[0].isupper())]
    return content_stems(" ".join(telling))


def _is_denial(text: str) -> bool:
    return any(map(is_negation, words_of(text)))
