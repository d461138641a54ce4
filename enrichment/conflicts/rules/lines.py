"""A statement's sentences with their names as slots, leaving out those that assert nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from enrichment.conflicts.statements import Side, Statement
from enrichment.findings import Named
from enrichment.language.lexicon import HEDGES, is_verb
from enrichment.language.phrases import is_spoken
from enrichment.rules.reading import Reading, read
from knowledge.directory import Directory, Known
from prose.words import is_negation, word_set, words_of

# Anywhere in a sentence, these put it outside the story's present.
NOT_NOW = re.compile(
    r"\b(?:ago|once|used to|formerly|previously|originally|back (?:then|when|in)|years? earlier"
    r"|in (?:his|her|their) (?:youth|day|time)|in life|as a (?:child|boy|girl)|no longer|until"
    r"|if|unless|(?:in|of) \d{3,4}|flashbacks?|dreams?|dreamt|visions?|legends?|rumou?r\w*"
    r"|according to|pretend\w*|supposed\w*|alleged\w*|apparently|seemingly|presumably"
    r"|reportedly|nearly|almost)\b",
    re.I,
)
# Before a clause, these make it somebody's word, or a plan.
REPORTING = HEDGES | word_set(
    "say says said tell tells told believe believes believed think hear hears heard claim insists "
    "insisted swears swore fear fears feared assume assumes assumed suppose imagine imagines plan "
    "hope want can when whenever tomorrow next"
)
ELSEWHEN_TITLE = re.compile(r"\b(?:flashback|dream|vision|rumou?r|legend|what if)", re.I)


@dataclass(frozen=True)
class Line:
    statement: Statement
    reading: Reading

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def side(self) -> Side:
        return Side(self.statement, self.reading.sentence.raw, self.reading.spell(self.text))

    def asserts(self, at: int) -> bool:
        """Whether the clause that starts here is the narrator's own word."""
        before = re.sub(r'"[^"]*"|“[^”]*”', "", self.text[:at])
        doubted = any(w.lower() in REPORTING or is_negation(w) for w in words_of(before))
        # One further, for a clause that starts with its quotation mark.
        return not doubted and not is_spoken(self.text, at + 1)


class _Names:
    """A directory, in the shape that the sentence reader takes."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    def mentions(self, text: str) -> list[tuple[int, int, Named]]:
        return [(m.start, m.end, _named(m.entity)) for m in self._directory.mentions(text)]


def _named(known: Known) -> Named:
    return Named(known.name, known.kind, id=known.id)


def subject_of(statement: Statement, directory: Directory) -> Known | None:
    """Whom its title names. A log entry's title ends in its dates."""
    found = directory.named(statement.title) or directory.named(statement.title.split(" (")[0])
    return found[0] if len(found) == 1 else None


def lines_of(
    statement: Statement, directory: Directory, cue: re.Pattern[str] | None = None
) -> Iterator[Line]:
    """With a `cue`, the sentences after the last that has it are not read."""
    if ELSEWHEN_TITLE.search(statement.title):
        return
    names: Any = _Names(directory)
    subject = subject_of(statement, directory)
    topic = _named(subject) if subject and subject.kind == "character" else None
    sentences = list(statement.sentences)
    while cue and sentences and not cue.search(f" {sentences[-1].text.lower()}"):
        sentences.pop()
    for sentence in sentences:
        first, space, rest = sentence.text.partition(" ")
        # A fact leaves its subject out: "Hired the party."
        lacks_subject = is_verb(first.lower()) and not directory.named(first)
        if subject and statement.is_fact and lacks_subject:
            sentence = replace(sentence, text=f"{subject.name} {first.lower()}{space}{rest}")
        reading = read(sentence, names, topic)
        topic = reading.topic
        is_question = reading.text.rstrip("\"”') ").endswith("?")
        if reading.slots and not (sentence.heading or is_question or NOT_NOW.search(reading.text)):
            yield Line(statement, reading)
