"""Whether passages bear out a sentence that cites them: a true quote can follow a false claim."""

import re
from collections.abc import Sequence

from assistant.answers.answer import Citation, Passage
from prose.plain import plain_text
from prose.sentences import sentence_spans
from prose.stems import stems
from prose.words import NEGATION, is_number, is_word, negates, words_of

# In some other languages a capital marks any noun.
ENGLISH = re.compile(r"\b(?:the|is|of|and|has|with)\b", re.I)
NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]{2,}")
LIST_NUMBER = re.compile(r"^\W*\d\d?[.)] ")
_YES_OR_NO = re.compile(r"^\W*(?:Yes|No)\W*[,.:;—–]")
_CLAUSE_END = re.compile(r"[,.;:!?()—]|\b(?:and|but)\b")
# Of a sentence's telling words, at most one, or else this share, may be missing from its passages.
MOST_UNSUPPORTED = 0.5
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_SPELT.split(), start=1)}


def is_borne_out(sentence: str, citations: Sequence[Citation]) -> bool:
    """The passages have its names, its numbers and most of its words, and negate as it does."""
    claim = _YES_OR_NO.sub("", LIST_NUMBER.sub("", plain_text(sentence)))
    written = " ".join(_all_of(citation.passage) for citation in citations)
    held = stems(written)
    missing = stems(NEGATION.sub(" ", claim)) - held
    return (
        stems(" ".join(_names_in(claim))) <= held
        and _numbers_in(claim) - {"1"} <= _numbers_in(written)
        and len(missing) <= max(1, MOST_UNSUPPORTED * len(stems(claim)))
        and _negates_alike(claim, " ".join(map(_sentences_around, citations)))
    )


def _all_of(passage: Passage) -> str:
    dead = (f"{' '.join(names)} is dead" for names in passage.dead)
    labels = [passage.title, passage.page_name, passage.place, *passage.headings, *dead]
    return ". ".join([*labels, plain_text(passage.text)])


def _names_in(claim: str) -> list[str]:
    """The capital of its first word proves nothing, so a dictionary is asked about that one."""
    first = [word.partition("'")[0] for word in words_of(claim)[:1]]
    opening = [word for word in first if word.istitle() and not is_word(word)]
    return [*opening, *NAME.findall(claim)] if ENGLISH.search(claim) else []


def _numbers_in(text: str) -> set[str]:
    numbers = (word.casefold() for word in words_of(text) if is_number(word))
    # "1,000gp" is 1000, and "four" is 4.
    return {_DIGITS.get(it) or re.sub(r"(?<=\d)(?:,|[a-z]+$)", "", it) for it in numbers}


def _sentences_around(citation: Citation) -> str:
    text = citation.passage.text
    start = max(text.find(citation.quote), 0)
    end = start + len(citation.quote)
    around = (text[a:b] for a, b in sentence_spans(text) if a < end and b > start)
    return plain_text(" ".join(around))


def _negates_alike(claim: str, canon: str) -> bool:
    """The claim denies only what canon denies, and affirms nothing that canon only denies."""
    (affirmed, denied), (canon_affirms, canon_denies) = _sides(claim), _sides(canon)
    if negates(claim) and not (negates(canon) and (not denied or denied - canon_affirms)):
        return False
    return affirmed.isdisjoint(canon_denies - canon_affirms)


def _sides(text: str) -> tuple[set[str], set[str]]:
    """The stems before any negation in their clause, and those after one."""
    clauses = [NEGATION.split(clause, maxsplit=1) for clause in _CLAUSE_END.split(text)]
    before, after = (
        " ".join(it for parts in clauses for it in parts[at : at + 1]) for at in (0, 1)
    )
    return stems(before), stems(after)
