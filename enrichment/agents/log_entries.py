"""The log entry sub-agent: the events of the story, each filed under one entity."""

from collections.abc import Iterator

from pydantic import BaseModel

from enrichment.agents.base import SubAgent, evidence, grounded_text, subject_named
from enrichment.briefing import Briefing
from enrichment.findings import Finding
from enrichment.rules.log_entries import LIKELY, MINOR, SURE, find_log_entries
from prose.stems import content_stems
from prose.words import words_of

TASK = """List the events in the notes that a game master would want on a timeline: deeds, \
discoveries, deals, fights and deaths. Leave out descriptions, small talk, rules, plans and \
what only might happen. List each event once, under the one of `entities` that it most concerns, \
as one sentence in the past tense with names instead of pronouns. Set `major` if it changes the \
story."""


class Event(BaseModel):
    entity: str
    quote: str
    event: str
    major: bool = False


class Events(BaseModel):
    events: list[Event]


def choices(briefing: Briefing) -> dict[str, object]:
    return {"entities": [named.name for named in briefing.named]}


def check(reply: Events, briefing: Briefing) -> Iterator[Finding]:
    for event in reply.events:
        subject = subject_named(event.entity, briefing)
        sentence = evidence(event.quote, event.event, briefing)
        text = grounded_text(event.event, briefing)
        if subject and sentence and text:
            if text.isascii() and len(words_of(text)) < 2:  # A small model gives only the verb.
                text = sentence.text
            # Sure entries are accepted together, so the model's word alone is not enough.
            stems = content_stems(text) - content_stems(subject.name)
            is_close = len(stems & content_stems(sentence.text)) >= 0.7 * len(stems)
            is_sure = event.major and is_close and briefing.happened
            confidence = SURE if is_sure else LIKELY if event.major else MINOR
            yield Finding("log_entry", subject, sentence, text, confidence=confidence)


AGENT = SubAgent("log_entry", "Log entries", TASK, Events, choices, check, find_log_entries)
