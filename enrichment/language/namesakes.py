"""When two spellings are one name: a part of it, a fuller form, a nickname or a slip."""

import re
from collections.abc import Sequence
from itertools import takewhile

from rapidfuzz.distance import DamerauLevenshtein

from enrichment.findings import Named
from enrichment.language.meanings import THINGS, meaning_of
from prose.names import loose_key
from prose.words import FUNCTION_WORDS, is_word

MIN_NICKNAME = 4
# From this length on, a name that differs by any one letter is a slip, and from twice it by two.
MIN_UNMISTAKABLE = 6
LIVING = ("character", "creature")
# What only sorts a page among its neighbours: "1a - ", "2. ", "03 ".
ORDERING = re.compile(r"(?:[a-z]?\d[\d.]{0,7}[a-z]?(?: +[-–—] +|[.)] +|_)|0\d+[ -])(?=[^\W\d])")


def without_ordering(title: str) -> str:
    return title[prefix.end() :] if (prefix := ORDERING.match(title)) else title


def words_in(name: str) -> list[str]:
    words = loose_key(without_ordering(name)).split()
    return [word for word in words if word not in FUNCTION_WORDS] or words


def titles_of(name: str) -> list[str]:
    """The "Captain" of "Captain Voss"."""
    return list(takewhile(lambda it: is_word(it) and meaning_of(it) == "role", words_in(name)[:-1]))


def bare_words(name: str) -> list[str]:
    return words_in(name)[len(titles_of(name)) :]


def is_other_form(name: str, kind: str, named: Named) -> bool:
    """Whether this is a shorter or a fuller form of their name."""
    words, theirs = bare_words(name), bare_words(named.name)
    if words == theirs and len(words) > 1:
        return True
    if named.kind == "faction" and len(words) == 1:
        is_house = kind == "faction" and words == theirs[1:] and not is_word(words[0])
        return is_house or words[0] == f"{theirs[0]}s"  # "the Harrows", of the Harrow Family
    if len(words) == len(theirs) >= 3 and kind == named.kind and words[:-1] == theirs[:-1]:
        return words[-1] in theirs[-1] or theirs[-1] in words[-1]  # "… Hall" and "… Guildhall"
    titles, their_titles = set(titles_of(name)), set(titles_of(named.name))
    if titles and their_titles and not titles & their_titles:
        return False
    if named.kind not in LIVING:
        # "Marlo" shows that Marlo Dray, whose kind was a guess, is someone.
        first, *others = loose_key(named.name).split()
        if named.id or kind != "character" or words != [first] or len(others) != 1:
            return False
        return not others[0].endswith("s") and meaning_of(others[0]) not in THINGS
    if kind not in (*LIVING, "other"):
        return len(theirs) > 1 and words == theirs[:1] and " of " not in named.name
    if " " not in named.name and len(theirs) > len(words):  # Jean is not Jean-Luc.
        return False
    if set(words) <= set(theirs):
        return " of " not in named.name or words[0] == theirs[0]
    if set(theirs) < set(words):
        return kind != "other" and " of " not in name and theirs[0] in (words[0], words[-1])
    return len(words) == 1 and is_nickname(words[0], named.name)


def is_nickname(word: str, name: str) -> bool:
    """As "torv" is of Torvald, "percy" of Percival and "sha" of Sha'ira."""
    first = bare_words(name)[0]
    if f"{word}'" in name.lower().replace("’", "'") and first.startswith(word):
        return len(word) > 2
    stem = word if first.startswith(word) else word.removesuffix("ie").removesuffix("y")
    return len(stem) >= MIN_NICKNAME and first.startswith(stem) and len(first) > len(stem) + 1


def is_slip(written: str, right: str) -> bool:
    """Of two keys. Mara is not Mira, nor Erica Eric, but Mirra and Mria are Mira."""
    distance = DamerauLevenshtein.distance(written, right, score_cutoff=2)
    if len(written) < MIN_NICKNAME or written[0] != right[0] or distance not in (1, 2):
        return False
    if written.startswith(right) or right.startswith(written):
        is_clipped = len(right) == len(written) + 1 > MIN_UNMISTAKABLE + 2
        return is_clipped or _undoubled(written) == _undoubled(right)
    changed = [(a, b) for a, b in zip(written.split(), right.split(), strict=False) if a != b]
    if not all(map(str.isalpha, (word for pair in changed for word in pair))):
        return False
    if distance == 2:
        return len(right) >= 2 * MIN_UNMISTAKABLE and len(changed) == 1 and len(changed[0][1]) > 8
    if sorted(written) == sorted(right) or _undoubled(written) == _undoubled(right):
        return True
    if len(written) == len(right):
        return written[-1] == right[-1] and len(changed[0][1]) > MIN_UNMISTAKABLE
    return len(written) < len(right) or len(right) >= MIN_UNMISTAKABLE


def only_one(found: Sequence[Named]) -> Named | None:
    return found[0] if len(set(found)) == 1 else None


def _undoubled(word: str) -> str:
    return "".join(
        letter for letter, after in zip(word, f"{word[1:]} ", strict=True) if letter != after
    )
