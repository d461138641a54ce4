"""Telling Will, Hope and the Watch from will, hope and a watch."""

import re

from prose.spellings import without_article
from prose.words import FUNCTION_WORDS, IRREGULAR_PAST, is_everyday, is_word, word_set, words_of

_SENTENCE_START = re.compile(r"""(?:\A|[.!?…:\n•|"“‘«(]|\s['–—-])[\s"'“”‘’«»)*_>-]*\Z""")
_REST_OF_SENTENCE = re.compile(r"[^.!?\n]{0,200}[.!?]?")
_LOOK_BACK = 12

_FINITE_AUXILIARIES = word_set(
    "is was has had does did will would shall should can could may might must "
    "isn't wasn't hasn't hadn't doesn't didn't won't wouldn't can't cannot couldn't"
)
_ADVERBS = word_set("also just still now then never again already only even always often soon")
_NOT_VERBS = FUNCTION_WORDS | word_set("things yours ours need succeed proceed indeed")
# These need no article to be a sentence's subject, so a verb after them proves nothing.
_ABSTRACT_NOUNS = word_set(
    "hope faith grace joy mercy justice patience honor honour glory fortune charity victory "
    "destiny fate chance luck love peace truth courage pride wisdom sorrow silence fear trust "
    "death time dawn dusk night winter spring summer autumn rain snow thunder fire smoke"
)
_SAID_OF_ABSTRACTIONS = _FINITE_AUXILIARIES | word_set(
    "springs fades faded dies died remains remained lingers lingered endures endured grows grew "
    "flickers flickered dwindles dwindled wanes waned blooms bloomed stirs stirred swells swelled "
    "fills filled spreads breaks broke falls fell rises rose comes came returns returned seems "
    "seemed burns burned lives lies keeps kept favours favors prevails prevailed passes passed"
)
_OF_A_PERSON = re.compile(
    r"\b(?:he|she|him|his|her|himself|herself|who)\b"
    r"|\b(?:an?|the|our|their) (?:[\w'-]+ ){0,2}?\w+(?:er|or|ist|ian|man|ess|smith|ard|ant)\b"
    r"|\b(?:is|was) (?:alive|dead|missing|angry|asleep|wounded|afraid|\d+)\b"
    r"|(?<= )[A-Z][a-z]"
)


def is_meant_as_name(text: str, start: int, end: int, name: str, language: str) -> bool:
    """Whether `text[start:end]`, a spelling of `name`, is that name rather than a common word."""
    said, core = text[start:end], without_article(name)
    if not any(map(str.isupper, core)):
        return True
    if without_article(said).islower():
        return _passes_in_lower_case(text, start, said, core, language)
    if " " in core or said != without_article(said) or not said.isascii() or not is_everyday(said):
        return True
    if said.isupper() and not core.isupper():
        # Among other capitals it is shouting; alone it labels a speaker.
        return not re.search(r"[A-Z]{2} \Z", text[max(0, start - 3) : start]) and not re.match(
            " [A-Z]{2}", text[end : end + 3]
        )
    before = text[max(0, start - _LOOK_BACK) : start]
    if not _SENTENCE_START.search(before if start <= _LOOK_BACK else f"x{before}"):
        return True
    rest = _REST_OF_SENTENCE.match(text, end)
    return _is_subject(said.lower(), rest[0] if rest else "", needs_article=core != name)


def _passes_in_lower_case(text: str, start: int, said: str, core: str, language: str) -> bool:
    """Notes typed at the table skip capitals. Only in English can a dictionary say what is safe."""
    words = words_of(core)
    if len(words) == 1:
        return language == "en" and core < "\u0250" and len(core) > 3 and not is_word(core)
    has_article = said != without_article(said) or text[max(0, start - 4) : start].lower() == "the "
    return has_article or not all(map(is_word, words))


def _is_subject(word: str, rest: str, *, needs_article: bool) -> bool:
    """At a sentence's start a capital proves nothing, so what follows has to."""
    if not rest.startswith((" ", "-")):
        return True
    following = words_of(rest)
    if not following or rest.lstrip()[0] in "(–—&:" or rest.startswith(" - "):
        return True
    if needs_article or rest.startswith("-") or (word in FUNCTION_WORDS and rest.endswith("?")):
        return False
    if following[0] in ("and", "or"):
        return bool(_OF_A_PERSON.match(rest, len(following[0]) + 2)) or following[1:2] == ["I"]
    verb = next((w for w in following if w not in _ADVERBS and not w.endswith("ly")), "")
    if word in _ABSTRACT_NOUNS and verb in _SAID_OF_ABSTRACTIONS:
        return bool(_OF_A_PERSON.search(rest))
    if verb in _FINITE_AUXILIARIES or verb in IRREGULAR_PAST:
        return True
    return verb.islower() and verb.endswith(("s", "ed")) and verb not in _NOT_VERBS
