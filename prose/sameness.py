"""When two texts count as the same."""

import hashlib
import re
import unicodedata

from prose.plain import plain_text
from prose.sentences import sentences

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u3400-\u9fff\uf900-\ufaff"
_MINUS_SIGNS = str.maketrans("−–‑‐", "----")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])['’ʼ](?=\w)")
_MARKS = "|~`^="
_PIECE = re.compile(
    r"(?P<apart>(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*|(?<!-)-(?=\.?\d)|(?<=\d) ?- ?(?=\d)"
    rf"|(?<=\d) ?%(?!%)|[{UNSPACED}])|[^\W\d_{UNSPACED}]+|(?P<other>.)"
)


def squeezed(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def cut_hash(text: str) -> str:
    """The same for texts that differ only in white space, letter case or Unicode form."""
    return hashlib.blake2b(squeezed(text).casefold().encode(), digest_size=16).hexdigest()


def word_key(text: str) -> str:
    """The text without its letter case, spacing, punctuation and Markdown marks.

    What punctuation does to a number is kept: 1.5 is not 15, and -3 is not 3.
    """
    folded = squeezed(plain_text(text)).casefold().translate(_MINUS_SIGNS)
    pieces = _PIECE.finditer(_APOSTROPHE.sub("", folded))
    return " ".join("".join(map(_in_key, pieces)).split())


def same_words(a: str, b: str) -> bool:
    """Only such texts may be taken for each other unasked. Alike is not the same."""
    return a == b or word_key(a) == word_key(b)


def new_sentences(text: str, earlier: str) -> list[str]:
    """The sentences of `text` that `earlier` does not have in the same words."""
    said = {word_key(sentence) for sentence in sentences(earlier)}
    return [sentence for sentence in sentences(text) if word_key(sentence) not in said]


def says_all_of(text: str, news: str) -> bool:
    """Whether `text` has each sentence of `news`, whole and in the same words."""
    return same_words(text, news) or (bool(sentences(news)) and not new_sentences(news, text))


def _in_key(piece: re.Match[str]) -> str:
    if piece["apart"]:
        return f" {piece[0].replace(' ', '')} "
    if piece["other"]:
        category = unicodedata.category(piece[0])
        if category[0] == "M":
            return piece[0]  # A vowel sign or an accent, which belongs to its letter.
        if category == "Cf":
            return ""
        return f" {piece[0]} " if category[0] == "S" and piece[0] not in _MARKS else " "
    return piece[0]
