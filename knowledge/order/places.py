"""Where an entity is located: a relationship, whose new version replaces the former place."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict
from campaigns.models import Campaign
from campaigns.viewpoints import Viewpoint, gm_viewpoint
from knowledge.directory import Known, directory_of
from knowledge.facts import add_version
from knowledge.models import Fact, FactKind
from knowledge.relationship_types import TypeBook
from knowledge.relationships import relate

LOCATED = "located_at"


def places_of(viewpoint: Viewpoint) -> dict[int, dict[int, int]]:
    """For each entity, its places by the fact that says so, the latest last."""
    type_, turned = TypeBook(viewpoint.campaign).resolve(LOCATED) or (None, False)
    if type_ is None:
        return {}
    directory = directory_of(viewpoint)
    facts = Fact.objects.canon(viewpoint).filter(kind=FactKind.RELATIONSHIP, type=type_)
    ends = ("target", "entity") if turned else ("entity", "target")
    places: dict[int, dict[int, int]] = defaultdict(dict)
    for pk, inner_id, outer_id in facts.filter(ended=False).order_by("pk").values_list("pk", *ends):
        inner, outer = directory.get(inner_id), directory.get(outer_id)
        if inner and outer and inner is not outer:
            places[inner.id][pk] = outer.id
    return dict(places)


def locate(campaign: Campaign, known: Known, place: Known, *, user: User | None) -> None:
    """Make this its latest place. Players keep the former one until this one is revealed."""
    with changing_canon(campaign):
        if not TypeBook(campaign).resolve(LOCATED):
            raise Conflict(f"Add the relationship type {LOCATED} under Settings first.")
        places = places_of(gm_viewpoint(campaign)).get(known.id, {})
        if stated := [pk for pk, place_id in places.items() if place_id == place.id]:
            end_stays(campaign, (pk for pk in places if pk > stated[-1]), user=user)
        elif places:
            [old] = _facts(campaign, [max(places)])
            end = "target_id" if old.entity_id in known.member_ids else "entity_id"
            moved: dict[str, Any] = {end: place.id, "label": ""}
            add_version(old, user=user, **moved)
        else:
            relate(campaign, known.id, LOCATED, place.id, user=user)


def end_stays(campaign: Campaign, fact_ids: Iterable[int], *, user: User | None) -> None:
    for fact in _facts(campaign, fact_ids):
        add_version(fact, user=user, ended=True)


def _facts(campaign: Campaign, ids: Iterable[int]) -> list[Fact]:
    return list(Fact.objects.canon(gm_viewpoint(campaign), among=ids).select_related("shard"))
