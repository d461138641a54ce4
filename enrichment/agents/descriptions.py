"""The description sub-agent: lasting news about an entity, or a correction."""

from collections.abc import Iterator

from pydantic import BaseModel

from enrichment.agents.base import SubAgent, evidence, grounded_text, subject_named
from enrichment.briefing import Briefing
from enrichment.findings import Finding
from enrichment.rules.descriptions import find_descriptions
from enrichment.text.packing import size_of
from enrichment.text.quotes import find_quote
from enrichment.text.sentences import PassageText, sentences_of

MIN_ROOM_FOR_DESCRIPTIONS = 900

TASK = """Find what the notes add to the description of each of `entities`: who or what it is, \
its looks, character, motives, secrets or lasting state. Leave out events, passing moods and \
anything its description says already. Give `news` as one or two whole sentences. If the news \
makes a sentence of the description wrong, copy that sentence into `replaces`; else leave it \
empty."""


class Update(BaseModel):
    entity: str
    quote: str
    news: str
    replaces: str = ""


class Updates(BaseModel):
    updates: list[Update]


def choices(briefing: Briefing) -> dict[str, object]:
    # Showing only the start of a long description is safe: code drops what repeats the rest.
    room = max(MIN_ROOM_FOR_DESCRIPTIONS, size_of(briefing.sentences) // 3)
    each = room // max(1, sum(bool(named.description) for named in briefing.named))
    return {"entities": {named.name: named.description[:each] for named in briefing.named}}


def check(reply: Updates, briefing: Briefing) -> Iterator[Finding]:
    for update in reply.updates:
        subject = subject_named(update.entity, briefing)
        sentence = evidence(update.quote, update.news, briefing)
        news = grounded_text(update.news, briefing)
        if subject and sentence and news:
            current = sentences_of([PassageText(0, subject.description)])
            outdated = find_quote(update.replaces, current)
            yield Finding("description", subject, sentence, news, outdated.raw if outdated else "")


AGENT = SubAgent("description", "Descriptions", TASK, Updates, choices, check, find_descriptions)
