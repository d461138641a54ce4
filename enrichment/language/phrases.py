"""Noun phrases, and the ways in which prose says what a name is."""

import re

from enrichment.language.lexicon import ANCESTRIES, HEDGES, is_past, kind_of_noun
from prose.words import AUXILIARIES, CONJUNCTIONS, PREPOSITIONS, is_negation, words_of

ARTICLE = r"(?:an?|the)"
ADVERBS = r"(?:(?:now|still|also|then|just|once|later|soon|indeed|in fact|[a-z]+ly) ){0,2}"
PHRASE_ENDS = PREPOSITIONS | (CONJUNCTIONS - {"and"}) | AUXILIARIES | {"who", "that", "which"}
BEARING = re.compile(r" (?:just )?(?:north|south|east|west|-)+ of .*")
CLAUSE_END = re.compile(
    r"[;:!?—–]|\.(?:\s|\.|$)| -+ |, (?:and|but|so|though|although|while|as|then|which|who)\b"
    r"| (?:but|because|when|while|so that)\b"
)


def phrase_kind(phrase: str) -> str | None:
    """The kind of thing that "a dark, bawdy tavern in the Dock Ward" is."""
    head: list[str] = []
    phrase = BEARING.sub("", phrase)
    for word in re.findall(r"[^\W\d_][\w'-]*", re.sub(r"\([^()]*\)", "", phrase))[:9]:
        ends_here = word in PHRASE_ENDS or word == "and" or word.endswith("ing") or is_past(word)
        if word in PHRASE_ENDS or (ends_here and head and kind_of_noun(head[-1])):
            break
        head.append(word)
    if not head:
        return None
    is_of_a_people = len(head) > 1 and head[-2].lower() in ANCESTRIES and head[-1].endswith("er")
    return kind_of_noun(head[-1]) or ("character" if is_of_a_people else None)


def first_clause(text: str) -> str:
    end = CLAUSE_END.search(text)
    return balanced(text[: end.start()] if end else text)


def noun_phrase(text: str) -> str:
    """The phrase that opens `text`, up to the comma that closes it."""
    clause = first_clause(text)
    for comma in re.finditer(",", clause):
        # The comma in "a dark, bawdy tavern" comes before the noun, and closes nothing.
        if phrase_kind(clause[: comma.start()]) or len(clause[: comma.start()].split()) > 3:
            return balanced(clause[: comma.start()])
    return clause


def balanced(text: str) -> str:
    """Without a bracket or a quotation mark whose partner was cut off."""
    if text.count("(") > text.count(")"):
        text = text[: text.rindex("(")]
    if text.count(")") > text.count("("):
        text = text[: text.rindex(")")]
    if text.count('"') % 2:
        text = text.replace('"', "")
    return text.strip(" ,")


def as_sentence(text: str) -> str:
    text = balanced(text).rstrip(" .")
    return f"{text[:1].upper()}{text[1:]}." if text else ""


def is_asserted(text: str, start: int) -> bool:
    """Whether what is said at `start` is said to be so: no question, denial, plan or rumour."""
    if text.rstrip("\"”') ").endswith("?"):
        return False
    clause = re.split(r"[;(]|, (?:and|but)\b", text[:start])[-1]
    return not any(word.lower() in HEDGES or is_negation(word) for word in words_of(clause))


def is_spoken(text: str, start: int) -> bool:
    before = text[:start]
    return before.count('"') % 2 == 1 or before.count("“") > before.count("”")
