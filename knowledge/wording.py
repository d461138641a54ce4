"""A fact in words: the title and text of its shard."""

import datetime
from collections.abc import Mapping

from knowledge.models import Fact, FactKind
from knowledge.models.facts import NAMING


def names_said(fact: Fact) -> list[int]:
    """The entities whose names are in the wording. An alias never says the name behind it."""
    if fact.kind in NAMING:
        return []
    return [fact.entity_id, *([fact.target_id] if fact.target_id else [])]


def dates_in_words(date: datetime.date | None, world_date: str) -> str:
    real = f"{date.day} {date:%B %Y}" if date else ""
    return " · ".join(filter(None, [world_date, real]))


def tie_in_words(source: str, verb: str, target: str, label: str = "") -> str:
    return f"{source} {verb} {target} ({label})." if label else f"{source} {verb} {target}."


def worded(fact: Fact, names: Mapping[int, str]) -> tuple[str, str]:
    if fact.kind in NAMING:
        return fact.value, fact.value
    name = names[fact.entity_id]
    target = names[fact.target_id] if fact.target_id else ""
    if fact.type:
        sentence = tie_in_words(name, fact.type.label, target, fact.label)
        return name, f"No longer so: {sentence}" if fact.ended else sentence
    if fact.kind == FactKind.LOG_ENTRY and (when := dates_in_words(fact.date, fact.world_date)):
        return f"{name} ({when})", fact.value
    sentences: dict[str, str] = {
        FactKind.IDENTITY: f"{name} and {target} are one and the same.",
        FactKind.STATUS: f"{name} is {fact.value}.",
        FactKind.FIELD: f"{fact.label}: {fact.value}",
    }
    return name, sentences.get(fact.kind, fact.value)
