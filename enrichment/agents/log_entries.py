"""The log entry sub-agent: the events of the story, each filed under one entity."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel

from enrichment.agents.base import SubAgent, evidence, grounded_text, subject_named
from enrichment.briefing import Briefing
from enrichment.findings import Finding, OpenHook
from enrichment.language.deeds import DEAD, MORTAL, THINGS
from enrichment.rules.log_entries import LIKELY, MINOR, SURE, find_log_entries
from prose.stems import content_stems
from prose.words import words_of

MOST_HOOKS = 5

TASK = """List the events in the notes that a game master would want on a timeline: deeds, \
discoveries, deals, fights and deaths. Leave out descriptions, small talk, rules, plans and \
what only might happen. List each event once, under the one of `entities` that it most concerns, \
as one sentence in the past tense with names instead of pronouns. Set `major` if it changes the \
story, `died` if that entity died, `holder` if it is a thing that someone now has, `hook` for a \
promise or an open question, and `settles` to the number of one of `hooks` that it ends."""


class Event(BaseModel):
    entity: str
    quote: str
    event: str
    major: bool = False
    died: bool = False
    holder: str = ""
    hook: bool = False
    settles: int = 0


class Events(BaseModel):
    events: list[Event]


def choices(briefing: Briefing) -> dict[str, object]:
    entities = [named.name for named in briefing.named]
    hooks = {str(number): hook.title for number, hook in _hooks_at_stake(briefing).items()}
    return {"entities": entities} | ({"hooks": hooks} if hooks else {})


def _hooks_at_stake(briefing: Briefing) -> dict[int, OpenHook]:
    """The few that share the most words with the notes, numbered from 1."""
    shared = {it: len(content_stems(it.title) & briefing.stems) for it in briefing.hooks}
    likeliest = sorted(filter(shared.get, shared), key=lambda hook: -shared[hook])
    return dict(enumerate(likeliest[:MOST_HOOKS], 1))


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
            entry = Finding("log_entry", subject, sentence, text, confidence=confidence)
            yield _with_effects(entry, event, briefing)


def _with_effects(entry: Finding, event: Event, briefing: Briefing) -> Finding:
    """Only those that suit the entity's kind, and the notes' standing."""
    subject, in_play = entry.subject, briefing.happened
    named = dict.fromkeys(it for *_, it in briefing.cast.mentions(entry.text))
    others = [it for it in named if it != subject and it in briefing.named]
    is_thing = in_play and subject.kind in (*THINGS, "other")
    holder = subject_named(event.holder, briefing) if event.holder and is_thing else None
    hook = _hooks_at_stake(briefing).get(event.settles)
    return replace(
        entry,
        others=tuple(others),
        status=DEAD if event.died and subject.kind in MORTAL and not briefing.planned else "",
        holder=None if holder == subject else holder,
        opens_hook=event.hook and in_play and not (event.died or holder or hook),
        resolves=hook.id if hook else None,
    )


AGENT = SubAgent("log_entry", "Log entries", TASK, Events, choices, check, find_log_entries)
