"""A campaign's relationship types. Only the GM's actions create one."""

import re
from collections import Counter
from copy import copy
from functools import cached_property
from typing import Any

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict, NotFound
from campaigns.limits import checked_line, checked_text, parse_id
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.facts import facts_for_review, reword
from knowledge.graph import graph_of
from knowledge.models import RelationshipType, TypeMapping
from knowledge.models.types import GENERAL, tie_key

# Name, label, inverse name, inverse label. A label goes between two names to make a sentence.
TEMPLATES = (
    ("owns", "owns", "owned_by", "is owned by"),
    ("employs", "employs", "works_for", "works for"),
    ("works_for", "works for", "employs", "employs"),
    ("reports_to", "reports to", "manages", "manages"),
    ("parent_of", "is a parent of", "child_of", "is a child of"),
    ("located_at", "is located at", "location_of", "is the location of"),
    ("member_of", "is a member of", "has_member", "has as a member"),
    ("created", "created", "created_by", "was created by"),
    ("rules", "rules", "ruled_by", "is ruled by"),
    ("headquartered_at", "is headquartered at", "headquarters_of", "is the headquarters of"),
    ("knows", "knows", "knows", "knows"),
    ("friend_of", "is a friend of", "friend_of", "is a friend of"),
    ("enemy_of", "is an enemy of", "enemy_of", "is an enemy of"),
    ("allied_with", "is allied with", "allied_with", "is allied with"),
)
GENERAL_LABEL = "is connected to"


def type_key(wording: str) -> str:
    """ "Works for" and "works-for" are both works_for."""
    return "_".join(re.findall(r"[^\W_]+", wording.casefold()))


class TypeBook:
    """A campaign's types, with every wording that stands for one."""

    def __init__(self, campaign: Campaign) -> None:
        self.types = list(RelationshipType.objects.of(campaign))
        self._by_id = {type_.pk: type_ for type_ in self.types}
        # Later entries win, so a type's own name outranks every other wording.
        self._wordings: dict[str, tuple[RelationshipType, bool]] = {
            **{type_key(t.inverse_label): (t, True) for t in self.types},
            **{type_key(t.label): (t, False) for t in self.types},
            **{
                mapping.name: (self._by_id[mapping.type_id], mapping.reversed)
                for mapping in TypeMapping.objects.of(campaign)
            },
            **{t.inverse_name: (t, True) for t in self.types},
            **{t.name: (t, False) for t in self.types},
        }

    def resolve(self, wording: str) -> tuple[RelationshipType, bool] | None:
        """The type that a wording means, and whether source and target change places."""
        return self._wordings.get(type_key(wording))

    @cached_property
    def general(self) -> RelationshipType:
        """Unsaved until a relationship first needs it: see `general_type`."""
        if stored := self.resolve(GENERAL):
            return stored[0]
        return RelationshipType(
            name=GENERAL,
            inverse_name=GENERAL,
            label=GENERAL_LABEL,
            inverse_label=GENERAL_LABEL,
            symmetric=True,
            template=True,
        )

    def identity(
        self, type_id: int, source_id: int, target_id: int, label: str = ""
    ) -> tuple[str, int, int]:
        """Equal for all the ways to word one relationship."""
        type_ = self._by_id[type_id]
        return tie_key(type_.name, type_.inverse_name, source_id, target_id, label)


def general_type(campaign: Campaign) -> RelationshipType:
    with changing_canon(campaign):
        type_ = TypeBook(campaign).general
        if type_.pk is None:
            type_.campaign = campaign
            type_.save()
        return type_


def add_templates(campaign: Campaign) -> None:
    types = RelationshipType.objects.bulk_create(
        RelationshipType(
            campaign=campaign,
            name=name,
            label=label,
            inverse_name=inverse_name,
            inverse_label=inverse_label,
            symmetric=name == inverse_name,
            template=True,
        )
        for name, label, inverse_name, inverse_label in TEMPLATES
    )
    remember_mapping(campaign, "employed_by", next(t for t in types if t.name == "works_for"))


def access_type(campaign: Campaign, type_id: object) -> RelationshipType:
    found = RelationshipType.objects.of(campaign).filter(pk=parse_id(type_id)).first()
    if found is None:
        raise NotFound("There is no such relationship type in this campaign.")
    return found


def use_counts(campaign: Campaign) -> dict[int, int]:
    """How many relationships in canon each type has, by its id."""
    return Counter(edge.type_id for edge in graph_of(gm_viewpoint(campaign)).edges)


def stored_uses(type_: RelationshipType) -> int:
    """What deleting it would touch: earlier versions and those under review too."""
    return facts_for_review(type_.campaign).filter(type=type_).count()


def create_type(campaign: Campaign, *, name: str, **details: Any) -> RelationshipType:
    """`details` are inverse_name, label, inverse_label, description and symmetric."""
    return update_type(RelationshipType(campaign=campaign), name=name, **details)


def update_type(type_: RelationshipType, **changes: Any) -> RelationshipType:
    """Change what is given and is not None. What search finds follows.

    Its former names still stand for it, so whatever was suggested under them follows too.
    """
    campaign, was = type_.campaign, copy(type_)
    with changing_canon(campaign):
        _assign(type_, {key: value for key, value in changes.items() if value is not None})
        others = RelationshipType.objects.of(campaign).exclude(pk=type_.pk)
        twin = others.filter(inverse_name=was.name)
        twin.filter(inverse_label=was.label).update(inverse_label=type_.label)
        twin.update(inverse_name=type_.name)
        for other in others.filter(name__in=[type_.name, type_.inverse_name]) | others.filter(
            inverse_name__in=[type_.name, type_.inverse_name]
        ):
            paired = (other.name, other.inverse_name) == (type_.inverse_name, type_.name)
            if not paired or type_.symmetric:
                raise Conflict(
                    f"The type {other.name} (inverse: {other.inverse_name}) has that name already."
                )
        type_.save()
        if was.pk and was.inverse_name != type_.inverse_name:
            remember_mapping(campaign, was.inverse_name, type_, reverse=not was.symmetric)
        if was.pk and was.name != type_.name:
            remember_mapping(campaign, was.name, type_)
        TypeMapping.objects.of(campaign).filter(name__in=[type_.name, type_.inverse_name]).delete()
        reword(campaign, facts_for_review(campaign).filter(type=type_))
    return type_


def remember_mapping(
    campaign: Campaign, wording: str, type_: RelationshipType, *, reverse: bool = False
) -> None:
    TypeMapping.objects.of(campaign).update_or_create(
        campaign=campaign,
        name=type_key(wording)[:100],
        defaults={"type": type_, "reversed": reverse},
    )


def _checked_key(wording: str, what: str) -> str:
    key = type_key(checked_line(wording, what=what, limit=80))
    if not key:
        raise BadInput(f"{what} needs at least one letter or digit.")
    return key


def _default_labels(name: str, inverse: str, label: str) -> tuple[str, str]:
    is_unnamed = inverse.startswith("inverse_of_")
    return name.replace("_", " "), f"← {label}"[:100] if is_unnamed else inverse.replace("_", " ")


def _assign(type_: RelationshipType, changes: dict[str, Any]) -> None:
    """What was only made from the name follows the name. What the GM worded stays."""
    name = _checked_key(changes.get("name", type_.name), "A type's name")
    symmetric = changes.get("symmetric", type_.symmetric)
    inverse = changes.get("inverse_name", type_.inverse_name).strip()
    inverse = _checked_key(inverse, "The inverse's name") if inverse else ""
    if inverse == type_.inverse_name and inverse in (type_.name, f"inverse_of_{type_.name}"):
        inverse = ""
    if symmetric or (inverse == name and "symmetric" not in changes):
        symmetric, inverse = True, name
    elif inverse in ("", name):
        inverse = f"inverse_of_{name}"

    def own_wording(field: str, *derived: str) -> str:
        given = changes.get(field, getattr(type_, field)).strip()
        if not given or (given == getattr(type_, field) and given in derived):
            return ""
        return checked_line(given, what="A label", limit=100)

    old_label, old_inverse_label = _default_labels(type_.name, type_.inverse_name, type_.label)
    inverse_label = own_wording("inverse_label", old_inverse_label, type_.label)
    type_.label = own_wording("label", old_label) or name.replace("_", " ")
    inverse_label = inverse_label or _default_labels(name, inverse, type_.label)[1]
    type_.inverse_label = type_.label if symmetric else inverse_label
    type_.name, type_.inverse_name, type_.symmetric = name, inverse, symmetric
    description = changes.get("description", type_.description)
    type_.description = checked_text(description, what="The description", limit=2_000).strip()
