"""What a clean-up of relationship types changed, kept so that it can be put back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q
from django.forms import model_to_dict

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict
from campaigns.models import Campaign, Source
from enrichment.models import TypeCleanup
from knowledge.facts import NewFact, add_fact, edit_fact, facts_for_review
from knowledge.models import Fact, FactKind, RelationshipType, TypeMapping
from knowledge.relationship_types import TypeBook
from shards.models import Evidence, Placement
from shards.placements import conceal_shards, reveal_shards

State = dict[str, Any]
_ENDS = ("entity_id", "type_id", "target_id")
_OF_SHARD = ("status", "standing", "secret", "moment", "position")


@contextmanager
def undoable_cleanup(campaign: Campaign) -> Iterator[None]:
    with changing_canon(campaign):
        types, mappings, ties = _types(campaign), _mappings(campaign), _ties(campaign)
        yield
        left = {type_["id"] for type_ in _types(campaign)}
        if gone := [type_ for type_ in types if type_["id"] not in left]:
            now, mapped = _ties(campaign), _mappings(campaign)
            TypeCleanup.objects.create(
                campaign=campaign,
                types=gone,
                mappings={name: mappings.get(name) for name in _differing(mappings, mapped)},
                ties=[[pk, ties.get(pk), now.get(pk)] for pk in _differing(ties, now)],
            )


def latest_cleanup(campaign: Campaign) -> TypeCleanup | None:
    return TypeCleanup.objects.of(campaign).order_by("id").last()


def undo_cleanup(campaign: Campaign, *, gm: User | None, only: int | None = None) -> TypeCleanup:
    """Take back the latest. With `only`, it must be that one, so a second press undoes no other."""
    with changing_canon(campaign):
        cleanup = latest_cleanup(campaign)
        if cleanup is None or only not in (None, cleanup.pk):
            raise Conflict("There is no such clean-up to undo. It may have been undone already.")
        _check_untouched(cleanup)
        RelationshipType.objects.bulk_create(
            RelationshipType(campaign=campaign, **fields) for fields in cleanup.types
        )
        types = {type_.pk: type_ for type_ in TypeBook(campaign).types}
        TypeMapping.objects.of(campaign).filter(name__in=cleanup.mappings).delete()
        TypeMapping.objects.bulk_create(
            TypeMapping(campaign=campaign, name=name, type_id=was[0], reversed=was[1])
            for name, was in cleanup.mappings.items()
            if was and was[0] in types
        )
        stored = facts_for_review(campaign).in_bulk([pk for pk, *_ in cleanup.ties])
        for pk, before, _ in cleanup.ties:
            if before["type_id"] in types:
                _put_back(campaign, stored.get(pk), before, types[before["type_id"]], gm)
        TypeCleanup.objects.of(campaign).filter(pk=cleanup.pk).delete()
        return cleanup


def _check_untouched(cleanup: TypeCleanup) -> None:
    campaign, names = cleanup.campaign, cleanup.type_names
    taken = RelationshipType.objects.of(campaign).filter(
        Q(name__in=names) | Q(inverse_name__in=names)
    )
    if type_ := taken.first():
        raise Conflict(f"The type {type_.name} has one of the old names now. Rename it first.")
    now = _ties(campaign)
    if any(now.get(pk) != after for pk, _, after in cleanup.ties):
        raise Conflict(
            "One of its relationships has been changed, revealed or removed since. "
            "Make the type again, and set them right on their pages."
        )


def _put_back(
    campaign: Campaign, fact: Fact | None, was: State, type_: RelationshipType, gm: User | None
) -> None:
    ends = {"entity_id": was["entity_id"], "type": type_, "target_id": was["target_id"]}
    if fact:
        edit_fact(fact, user=gm, **ends)
        conceal_shards(campaign, [fact.pk])
    else:  # It was folded into its duplicate.
        source = Source.objects.of(campaign).filter(pk=was["source_id"] or 0).first()
        details = {field: was[field] for field in _OF_SHARD}
        draft = NewFact(kind=FactKind.RELATIONSHIP, source=source, **ends, **details)
        fact = add_fact(campaign, draft, user=gm)
    for dataset_id, moment in was["placements"]:
        reveal_shards(campaign, [fact.pk], [dataset_id], moment=moment)
    Evidence.unfiltered.filter(campaign=campaign, pk__in=was["evidence"]).update(shard=fact.pk)


def _differing(before: dict[Any, Any], after: dict[Any, Any]) -> list[Any]:
    return [key for key in before | after if before.get(key) != after.get(key)]


def _types(campaign: Campaign) -> list[State]:
    types = RelationshipType.objects.of(campaign)
    return [model_to_dict(type_, exclude=["campaign"]) for type_ in types]


def _mappings(campaign: Campaign) -> dict[str, list[Any]]:
    return {it.name: [it.type_id, it.reversed] for it in TypeMapping.objects.of(campaign)}


def _ties(campaign: Campaign) -> dict[int, State]:
    """Each relationship with who knows it and what it rests on, in the shapes of JSON."""
    ties: dict[int, State] = {
        fact.pk: {field: getattr(fact, field) for field in _ENDS}
        | {field: getattr(fact.shard, field) for field in (*_OF_SHARD, "source_id", "lineage")}
        | {"placements": [], "evidence": []}
        for fact in facts_for_review(campaign).filter(kind=FactKind.RELATIONSHIP)
    }
    for placed in Placement.unfiltered.filter(shard__any=ties, innate=False).order_by("dataset"):
        ties[placed.shard_id]["placements"].append([placed.dataset_id, placed.moment])
    for evidence in Evidence.unfiltered.filter(shard__any=ties).order_by("id"):
        ties[evidence.shard_id]["evidence"].append(evidence.pk)
    return ties
