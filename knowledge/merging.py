"""One person, one record. A merge adds one fact and rewrites none, so it can always be undone.

That fact is gated like any other: until it is revealed, players go on seeing two entities.
"""

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict, NotFound
from campaigns.limits import parse_id
from campaigns.models import Campaign, Dataset
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import access_entity, directory_of
from knowledge.facts import NewFact, add_fact, delete_fact, facts_for_review
from knowledge.models import Fact, FactKind


def merge_entities(
    campaign: Campaign, entity_id: object, into_id: object, *, user: User | None = None
) -> Fact:
    viewpoint = gm_viewpoint(campaign)
    with changing_canon(campaign):
        merged, kept = access_entity(viewpoint, entity_id), access_entity(viewpoint, into_id)
        if merged.id == kept.id:
            raise Conflict("These are the same entity already.")
        draft = NewFact(entity_id=merged.id, kind=FactKind.IDENTITY, target_id=kept.id, secret=True)
        fact = add_fact(campaign, draft, user=user)
        _join_datasets(campaign, merged.member_ids)
        return fact


def undo_merge(campaign: Campaign, entity_id: object, *, user: User | None = None) -> None:
    """Make a merged entity its own again, with every fact that it had."""
    with changing_canon(campaign):
        merges = facts_for_review(campaign).filter(kind=FactKind.IDENTITY)
        fact = merges.filter(entity=parse_id(entity_id)).first()
        if fact is None:
            raise NotFound("This entity has not been merged into another.")
        members = access_entity(gm_viewpoint(campaign), entity_id).member_ids
        delete_fact(fact, user=user)
        _join_datasets(campaign, members)


def _join_datasets(campaign: Campaign, entity_ids: tuple[int, ...]) -> None:
    """A character knows what was known under each of their records."""
    directory = directory_of(gm_viewpoint(campaign))
    for entity_id in entity_ids:
        known = directory.get(entity_id)
        into = known.id if known and known.id != entity_id else None
        Dataset.objects.of(campaign).filter(pk=entity_id).update(merged_into=into)
