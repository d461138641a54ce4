"""What an English dictionary and a few word lists can tell about a single word."""

import re
import unicodedata
from functools import cache

from spellchecker import SpellChecker

WORD = re.compile(r"[+\-−]?\d+(?:[.,:/]\d+)*[^\W_]*|[^\W_]+(?:'[^\W_]+)*")
# The dictionary also lists first names, nearly all of them less often than this.
EVERYDAY_COUNT = 8000
_RESPELLINGS = [
    (re.compile(british), american)
    for british, american in {
        r"(?<=\w\w)our": "or",
        r"is(?=(?:e[sd]?|ing|ations?)$)": "iz",
        r"(?<=[bt])re(?=s?$)": "er",
        r"ll(?=(?:ed|ers?|ing|ors?)$)": "l",
        r"ence(?=s?$)": "ense",
    }.items()
]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = word_set("no not never nor none nobody nothing neither without cannot")
NEGATION = re.compile(r"\b(?:not|no|never|nobody|none|nothing|neither|nor|cannot)\b|n['’]t\b", re.I)
NUMBERS = word_set(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million dozen half first second third fourth fifth sixth"
)
PRONOUNS = word_set(
    "i me my we us our you your he him his she her hers it its they them their theirs "
    "himself herself itself themselves yourself who whom whose which that this these those"
)
PREPOSITIONS = word_set(
    "of in on at to from by with for into onto about over under above below near behind beside "
    "between among across along around through toward towards upon within beyond inside outside "
    "off out up down past against during despite via beneath"
)
CONJUNCTIONS = word_set(
    "and or but so as if when while because though although after before until since than then "
    "where why how what once unless whether yet"
)
AUXILIARIES = word_set(
    "is are was were be been being am has have had do does did will would shall should can "
    "could may might must"
)
IRREGULAR_PAST = word_set(
    "ate awoke beat became began bent bit blew bore bought broke brought built burnt came caught "
    "chose crept cut dealt drank drew drove dug fed fell felt fled flew flung forgave forgot "
    "fought found froze gave got grew heard held hid hit hung kept knelt knew laid lay learnt led "
    "left lent let lit lost made meant met paid put ran rang read rode rose said sang sank sat "
    "saw sent set shook shot shut slept slew slid sold sought spat spent spoke sprang spun stole "
    "stood strode struck swam swept swore swung taught thought threw told took tore understood "
    "went wept woke won wore wrote"
)
FUNCTION_WORDS = (
    PRONOUNS
    | PREPOSITIONS
    | CONJUNCTIONS
    | AUXILIARIES
    | word_set(
        "a an the some any each every all both either another other such much many more most "
        "very too also just only even still now here there again already ever quite rather"
    )
)


def words_of(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).replace("’", "'"))


def is_negation(word: str) -> bool:
    word = word.casefold()
    return word in NEGATIONS or word.endswith("n't")


def negates(text: str) -> bool:
    return bool(NEGATION.search(text))


def is_number(word: str) -> bool:
    return word.casefold() in NUMBERS or any(character.isdigit() for character in word)


def is_past(word: str) -> bool:
    return word in IRREGULAR_PAST or (word.endswith("ed") and len(word) > 3 and word.islower())


def is_word(word: str) -> bool:
    return _count(word) > 0


def is_everyday(word: str) -> bool:
    return _count(word) >= EVERYDAY_COUNT


def _count(word: str) -> int:
    """The dictionary is American, but a harbour is a word too."""
    counts, word = _counts(), word.lower()
    if word in counts or len(word) < 6:
        return counts.get(word, 0)
    return max(counts.get(british.sub(american, word), 0) for british, american in _RESPELLINGS)


@cache
def _counts() -> dict[str, int]:
    return SpellChecker(language="en").word_frequency.dictionary
