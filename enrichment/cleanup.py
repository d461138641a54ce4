"""Merging a campaign's stray relationship types into the templates."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User

from campaigns.errors import BadInput
from campaigns.models import Campaign
from campaigns.wording import counted
from enrichment.likeness import types_like
from enrichment.type_names import type_name
from enrichment.undoing_cleanup import undoable_cleanup
from knowledge.models import RelationshipType
from knowledge.relationship_types import TypeBook, type_key, use_counts
from knowledge.relationships import merge_type

# After a type's name, says that source and target change places.
REVERSED = ":reversed"


@dataclass(frozen=True)
class Stray:
    type: RelationshipType
    count: int
    suggested: str  # A template's name, perhaps with REVERSED; empty if there is no template.
    preset: str = ""  # The same, but only of a template that it spells out. Alike is not the same.


def choice_of(name: str, reverse: bool) -> str:
    return name + REVERSED if reverse else name


def choice_in_words(choice: str, book: TypeBook) -> str:
    """As it reads between two names, such as "is owned by"."""
    name = choice.removesuffix(REVERSED)
    if not (resolved := book.resolve(name)):
        return name.replace("_", " ")
    type_, turned = resolved
    return type_.inverse_label if turned != (name != choice) else type_.label


def type_choices(types: Iterable[RelationshipType]) -> list[tuple[str, str]]:
    """For a dropdown: each type, and then each the other way round."""
    types = list(types)
    names = {type_.name for type_ in types}
    turned = [t for t in types if t.inverse_name not in names]
    return [(type_.name, type_.label) for type_ in types] + [
        (choice_of(t.name, True), t.inverse_label) for t in turned
    ]


def stray_types(campaign: Campaign) -> list[Stray]:
    types, counts = TypeBook(campaign).types, use_counts(campaign)
    templates = [type_ for type_ in types if type_.template]
    strays = []
    for type_ in (type_ for type_ in types if not type_.template):
        like = types_like(type_.name, templates)
        suggested = choice_of(like[0].name, like[0].reverse) if like else ""
        preset = _in_the_same_words(type_, templates)
        strays.append(Stray(type_, counts.get(type_.pk, 0), preset or suggested, preset))
    return sorted(strays, key=lambda stray: (-stray.count, stray.type.name))


def _in_the_same_words(stray: RelationshipType, templates: list[RelationshipType]) -> str:
    forward = {
        type_name(it): choice_of(t.name, False) for t in templates for it in (t.name, t.label)
    }
    turned = {
        type_name(it): choice_of(t.name, True)
        for t in templates
        for it in (t.inverse_name, t.inverse_label)
    }
    return (turned | forward).get(type_name(stray.name), "")


def merge_stray_types(campaign: Campaign, choices: Mapping[str, str], *, gm: User | None) -> int:
    """Merge each named type into its choice, all or none. Returns how many relationships moved."""
    moved = 0
    with undoable_cleanup(campaign):
        for name, choice in choices.items():
            # Afresh each time: a choice may name a type that has just been merged away.
            book = TypeBook(campaign)
            old = next((type_ for type_ in book.types if type_.name == type_key(name)), None)
            resolved = book.resolve(choice.removesuffix(REVERSED))
            if old is None or resolved is None:
                missing = name if old is None else choice
                raise BadInput(f"This campaign has no relationship type {missing!r}.")
            if old.template:
                raise BadInput(f"{old.name} is a template. Move or delete it on the types page.")
            into, turned = resolved
            moved += merge_type(old, into, reverse=turned != choice.endswith(REVERSED), user=gm)
    return moved


def merged_in_words(types: int, moved: int) -> str:
    return f"Merged {counted(types, 'type')}, and moved {counted(moved, 'relationship')}."
