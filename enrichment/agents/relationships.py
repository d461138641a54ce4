"""The relationship sub-agent: lasting ties between two entities."""

from collections.abc import Iterator

from pydantic import BaseModel

from enrichment.agents.base import SubAgent, evidence, subject_named
from enrichment.briefing import Briefing
from enrichment.findings import Finding
from enrichment.language.ties import fits
from enrichment.rules.relationships import find_relationships
from enrichment.type_names import type_name

MAX_TYPE_WORDS = 5
MAX_MEANING_CHARACTERS = 200

TASK = """List the lasting relationships that the notes state between two of `entities`, each \
read as "source type target". Leave out one-off actions, guesses and what is denied. Use one of \
`types` whenever it roughly fits. Only if none does, name a new type in snake_case and say in \
`meaning` what it means; else leave `meaning` empty. `label` is the notes' own word for it, \
such as "pony"."""


class Tie(BaseModel):
    quote: str
    source: str
    type: str
    target: str
    meaning: str = ""
    label: str = ""


class Ties(BaseModel):
    relationships: list[Tie]


def choices(briefing: Briefing) -> dict[str, object]:
    return {
        "types": [known.name for known in briefing.types],
        "entities": [named.name for named in briefing.named],
    }


def check(reply: Ties, briefing: Briefing) -> Iterator[Finding]:
    for tie in reply.relationships:
        source, target = subject_named(tie.source, briefing), subject_named(tie.target, briefing)
        sentence = evidence(tie.quote, "", briefing)
        name = type_name(tie.type)
        if not (source and target and sentence and name) or name.count("_") >= MAX_TYPE_WORDS:
            continue
        if source != target:
            meaning = " ".join(tie.meaning.split())[:MAX_MEANING_CHARACTERS]
            label = " ".join(tie.label.split())
            is_own_words = (
                label.count(" ") < MAX_TYPE_WORDS and label.lower() in sentence.text.lower()
            )
            yield Finding(
                "relationship",
                source,
                sentence,
                meaning,
                type=name,
                target=target,
                confidence=0.8 if fits(name, source, target) else 0.4,
                label=label if is_own_words else "",
            )


AGENT = SubAgent("relationship", "Relationships", TASK, Ties, choices, check, find_relationships)
