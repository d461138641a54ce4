"""What sort of thing a noun or a name stands for, as far as its own words tell."""

import re
from functools import lru_cache

from enrichment.language.pipelines import meaning_model
from enrichment.language.senses import MEANING
from prose.words import is_word, words_of

PERSONS = frozenset({"role", "folk"})
THINGS = frozenset({"location", "faction", "item", "creature", "document", "event"})
TERMS = frozenset({"rule", "time", "folk", "table", "party"})
PLAINLY = 0.8
NUMBERED = re.compile(r"([^\W\d]+)[ _-]?#?\d+\b")


def meaning_of(phrase: str) -> str:
    """A label of `senses/meaning.toml`. Empty in doubt, and until the model is downloaded."""
    return _meaning_of(phrase.lower()) if meaning_model().is_ready() else ""


def kind_of_noun(noun: str) -> str | None:
    """The kind of entity that "a ferryman" or "a swamp" is."""
    meaning = meaning_of(noun)
    return "character" if meaning in PERSONS else meaning if meaning in THINGS else None


def is_numbered_part(title: str) -> bool:
    """As "Session 2" and "Chapter 3: The Mill" are, but not "Agent 47"."""
    numbered = NUMBERED.match(title)
    if not (numbered and is_word(numbered[1]) and meaning_model().is_ready()):
        return False
    meaning, chance = MEANING.weigh(numbered[1].lower())
    return meaning in ("", "time") and chance >= PLAINLY


def is_term(phrase: str) -> bool:
    """Whether it is plainly a term of the game, a day, a people or a bare title, and no name."""
    words = words_of(phrase)
    if not (meaning_model().is_ready() and all(is_word(it) or it.isupper() for it in words)):
        return False
    meaning, chance = MEANING.weigh(phrase.lower())
    return chance >= PLAINLY and (meaning in TERMS or (meaning == "role" and len(words) == 1))


_meaning_of = lru_cache(maxsize=20_000)(MEANING.of)
