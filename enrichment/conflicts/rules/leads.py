"""Which sentences are worth parsing: those with a telling word near a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from enrichment.conflicts.statements import Kind, Statement
from enrichment.language.senses.continuity import LEAD
from knowledge.directory import Directory, Known, Mention

FATE = "fate"
# How many words may stand between a name and the word that tells of it.
REACH = 4
WORD = re.compile(r"[^\W\d_]+")
PERSONAL = re.compile(r"\b(?:s?he|him|her)\b", re.I)


@dataclass(frozen=True)
class Lead:
    """The sentence at `index`, with everyone whom it may be about."""

    statement: Statement
    index: int
    named: frozenset[Known]
    nearby_words: frozenset[str]

    @property
    def text(self) -> str:
        return self.statement.sentences[self.index].text

    @property
    def signs(self) -> set[str]:
        """`FATE`, or the `Kind`s of conflict that it may have a part in."""
        signs = {sign for word in self.nearby_words if (sign := _sign_of(word))}
        # A thing is "kept" or "held" in a place as well as by someone.
        return signs | {Kind.LOCATION} if Kind.HOLDER in signs else signs


def subject_of(statement: Statement, directory: Directory) -> Known | None:
    """Whom its title names. A log entry's title ends in its dates."""
    found = directory.named(statement.title) or directory.named(statement.title.split(" (")[0])
    return found[0] if len(found) == 1 else None


def leads_in(statement: Statement, directory: Directory) -> Iterator[Lead]:
    subject = subject_of(statement, directory)
    earlier = {subject} if subject else set()
    for index, sentence in enumerate(statement.sentences):
        if sentence.heading or sentence.to_do or sentence.text.rstrip("\"”') ").endswith("?"):
            continue
        mentions = directory.mentions(sentence.text)
        named = {mention.entity for mention in mentions}
        places = [mention.start for mention in mentions]
        people = {known for known in earlier if known.kind == "character"}
        if people and (pronouns := [it.start() for it in PERSONAL.finditer(sentence.text)]):
            named, places = named | people, places + pronouns
        if subject and statement.is_fact:  # A fact leaves its subject out: "Hired the party."
            named, places = named | {subject}, [*places, 0]
        if named:
            near = _words_near(places, sentence.text, mentions)
            yield Lead(statement, index, frozenset(named), near)
        earlier = {mention.entity for mention in mentions} or earlier


def _words_near(places: list[int], text: str, mentions: list[Mention]) -> frozenset[str]:
    for mention in mentions:
        text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
    return frozenset(
        word.lower()
        for at in places
        for word in WORD.findall(text, 0, at)[-REACH:] + WORD.findall(text, at)[:REACH]
    )


@lru_cache(maxsize=50_000)
def _sign_of(word: str) -> str:
    return LEAD.of(word)
