"""The released word lists and patterns for reading, in their released shapes, on the one reading.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from enrichment.briefing import Briefing
from enrichment.cast import Cast
from enrichment.findings import PARTY, Named
from enrichment.language import reading, ties
from enrichment.language.grammar.words import Word
from enrichment.language.meanings import kind_of_noun
from enrichment.language.pipelines import can_read
from enrichment.language.reading import read as read_sentences
from enrichment.language.retelling import balanced
from enrichment.language.senses import TIE
from enrichment.rules.portraits import Portrait, portraits_in
from enrichment.text.sentences import Sentence
from prose.words import negates

SLOT = r"⟦\d+⟧"
THE_SLOT = rf"(?:[Tt]he )?{SLOT}"
SLOTS = rf"{THE_SLOT}(?:(?:, |,? and ){THE_SLOT}){{0,5}}"


class Wording(NamedTuple):
    type: str
    reverse: bool


_WORDINGS = {
    phrase: Wording(label.removesuffix("_back"), label.endswith("_back"))
    for label, phrases in TIE.examples.items()
    for phrase in phrases
    if label != "none"
}
VERBS = {phrase.removeprefix("be "): it for phrase, it in _WORDINGS.items()}
ROLES = {words.removesuffix(" of"): it for words, it in VERBS.items() if words.endswith(" of")}
PREMISES = {role: it for role, it in ROLES.items() if it == ("owns", True)}
MUTUAL = {f"{role}s": it for role, it in ROLES.items() if it.type in ties.MUTUAL}


@dataclass(frozen=True, slots=True)
class Reading:
    sentence: Sentence
    text: str
    slots: list[Named]
    spellings: list[str]

    def named(self, part: str) -> list[Named]:
        return list(dict.fromkeys(self.slots[int(n)] for n in re.findall(r"⟦(\d+)⟧", part)))

    def spell(self, part: str) -> str:
        return re.sub(r"⟦(\d+)⟧", lambda slot: self.spellings[int(slot[1])], part)

    @property
    def topic(self) -> Named | None:
        people = [named for named in self.named(self.text) if named.kind == "character"]
        return people[0] if len(people) == 1 else None


def readings(briefing: Briefing) -> Iterator[Reading]:
    if not briefing.lines:
        yield from (read(it, briefing.cast) for it in briefing.sentences if not it.heading)
    for line in briefing.lines:
        yield _slotted(line.sentence, line.reading.words, line.reading.mentions)


def read(sentence: Sentence, cast: Cast, topic: Named | None = None) -> Reading:
    if not can_read(cast.language):
        return _slotted(sentence, [], list(cast.mentions(sentence.text)))
    before = [topic.name] if topic else []
    *_, found = reading.read([*before, sentence.text], cast.mentions, cast.language)
    return _slotted(sentence, found.words, found.mentions)


def portraits(reading: Reading) -> Iterator[Portrait]:
    if can_read("en"):
        (found,) = read_sentences([reading.spell(reading.text)], Cast(reading.slots).mentions)
        yield from portraits_in(found)


def _slotted(sentence: Sentence, words: list[Word], spans: list[tuple[int, int, Named]]) -> Reading:
    pronouns = {word.start for word in words if not word.is_name}
    spans = [span for span in spans if span[2] != PARTY and span[0] < span[1]]
    text = sentence.text.replace("⟦", "[").replace("⟧", "]")
    spellings = [it.name if start in pronouns else text[start:end] for start, end, it in spans]
    for number, (start, end, _) in reversed(list(enumerate(spans))):
        text = f"{text[:start]}⟦{number}⟧{text[end:]}"
    return Reading(sentence, text, [named for *_, named in spans], spellings)


def first_clause(text: str) -> str:
    return balanced(re.split(r"[;:!?—–]|\.(?:\s|$)| -+ |, (?:and|but|which|who)\b", text)[0])


def noun_phrase(text: str) -> str:
    clause = first_clause(text)
    parts = (clause[: comma.start()] for comma in re.finditer(",", clause))
    return next(filter(phrase_kind, parts), clause)


def phrase_kind(phrase: str) -> str | None:
    words = _plainly_read(phrase).words if phrase.strip() and can_read("en") else []
    return next((kind_of_noun(it.lemma) for it in words if it.head is None), None)


def is_asserted(text: str, start: int) -> bool:
    clauses = _plainly_read(text).clauses if can_read("en") else []
    clause = next((it for it in clauses if it.word.start >= start), None)
    return clause.is_asserted if clause else not (negates(text[:start]) or "?" in text)


def is_spoken(text: str, start: int) -> bool:
    before = text[:start]
    return before.count('"') % 2 == 1 or before.count("“") > before.count("”")


def _plainly_read(text: str) -> reading.Reading:
    return reading.read([text], lambda _: ())[0]
