"""From words to index terms. Shards and queries go through the same steps."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import connection

from campaigns.languages import STEMMED
from prose.letters import UNSPACED, fold

LONGEST_WORD = 60
# Before a term from a link's address. Only the GM's searches match those.
LINKED = "@"

WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]|[\u0300-\u036f])*")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HAN = re.compile("[\u3400-\u9fff]")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_NOT_LATIN = {"ar", "el", "ja", "ko", "ru", "uk", "zh"}


@dataclass(frozen=True, slots=True)
class Word:
    terms: tuple[str, ...]
    is_stop: bool = False
    # Pieces of unspaced text all count; other terms are spellings of one word.
    is_pieces: bool = False


def pieces(run: str) -> tuple[str, ...]:
    """Unspaced text is indexed by overlapping pairs, and by single Han characters."""
    run = unicodedata.normalize("NFKC", run)
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    return (*pairs, *_HAN.findall(run)) or (run,)


def analyse(words: Iterable[str], language: str) -> dict[str, Word]:
    """Each distinct word's terms, with one query for all of the stemming."""
    found: dict[str, Word] = {}
    spellings: dict[str, tuple[str, str]] = {}
    for word in set(words):
        if _UNSPACED.match(word):
            found[word] = Word(pieces(word), is_pieces=True)
        else:
            lower = unicodedata.normalize("NFKC", word).lower()[:LONGEST_WORD]
            spellings[word] = (lower, fold(lower))
    stems = _stems({form for forms in spellings.values() for form in forms}, language)
    for word, (lower, folded) in spellings.items():
        if stem := stems[lower]:
            # A stemmer needs the accents, but the same word typed without them must match too.
            found[word] = Word(tuple(dict.fromkeys([fold(stem), fold(stems[folded] or folded)])))
        else:
            found[word] = Word((folded,), is_stop=True)
    return found


def could_be_name(word: str) -> bool:
    """A stop word with a capital is indexed after all, or nobody could find Will or The Who."""
    return len(word) > 1 and word[0].isupper()


def _dictionary(word: str, language: str) -> str:
    if _CYRILLIC.match(word):
        return "serbian_stem" if language == "sr" else "russian_stem"
    if word[0] < "\u0250" and language in _NOT_LATIN:
        return "english_stem"
    return f"{STEMMED[language]}_stem" if language in STEMMED else "simple"


def _stems(words: set[str], language: str) -> dict[str, str | None]:
    """A stop word has no stem."""
    listed = list(words)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT word, (ts_lexize(dictionary::regdictionary, word))[1]"
            " FROM unnest(%s::text[], %s::text[]) AS given(word, dictionary)",
            [listed, [_dictionary(word, language) for word in listed]],
        )
        return dict(cursor.fetchall())
