"""Released functions that were folded into others, in their released shapes.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

from collections.abc import Iterable
from typing import Any

from enrichment.ranking import BEST, Ranked, best_cards
from knowledge.models import RelationshipType
from knowledge.relationship_types import remember_mapping
from prose.sameness import says_all_of


def follow_renamed_type(instance: RelationshipType, **_: Any) -> None:
    stored = RelationshipType.objects.of(instance.campaign).filter(pk=instance.pk or 0).first()
    if stored and stored.name != instance.name:
        remember_mapping(instance.campaign, stored.name, stored)


def says_already(description: str, news: str, names: Iterable[str]) -> bool:
    return says_all_of(description, news)


def repeats(new: str, old: str) -> bool:
    return says_all_of(old, new)


def best_ids(suggestions: Iterable[Ranked]) -> set[int]:
    ordered = sorted(suggestions, key=lambda it: (-it.score, it.id))
    sure = [it for it in ordered if it.sure][:BEST]
    cards = best_cards((it for it in ordered if not it.sure), BEST - bool(sure))
    return {it.id for card in (sure, *cards) for it in card}
