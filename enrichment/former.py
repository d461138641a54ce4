"""Released functions that were folded into others, in their released shapes.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from enrichment.ranking import BEST, Ranked, best_cards
from enrichment.triage.cards import Group, Triage
from enrichment.triage.showing import Shown, groups_shown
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


@dataclass
class Section:
    group: Group
    sure: list[Shown]
    cards: list[Shown]
    rest: list[Shown]
    folded: int
    is_unfolded: bool

    @property
    def count(self) -> int:
        return len(self.group.cards) - self.folded

    @property
    def sure_ids(self) -> str:
        return " ".join(str(shown.card.id) for shown in self.sure)

    @property
    def beyond(self) -> int:
        wanted = len(self.group.cards) if self.is_unfolded else self.count
        return wanted - len(self.sure) - len(self.cards) - len(self.rest)


def sections_of(triage: Triage, unfolded: Collection[str]) -> list[Section]:
    sections = []
    for it in groups_shown(triage, unfolded):
        best, rest = ([m for card in part for m in card.members] for part in (it.best, it.rest))
        sure = [shown for shown in best if shown.card.suggestion.sure]
        others = [shown for shown in best if not shown.card.suggestion.sure]
        sections.append(Section(it.group, sure, others, rest, it.folded, it.is_unfolded))
    return sections
