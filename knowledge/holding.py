"""Who holds an item: a relationship, whose new version replaces the former holder."""

from typing import Any

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import Known, access_entity
from knowledge.facts import add_version
from knowledge.graph import Graph, graph_of
from knowledge.models import Fact
from knowledge.models.types import GENERAL
from knowledge.relationship_types import TypeBook
from knowledge.relationships import relate

HOLDS = "owns"
HOLDS_ITSELF = "An item cannot hold itself."


def holders_of(item: Known, graph: Graph, book: TypeBook) -> dict[int, Known]:
    """Its holders now, by the id of the relationship that says so."""
    type_, turned = book.resolve(HOLDS) or (None, False)
    edges = (e for e in graph.edges_of(item) if type_ and e.type_id == type_.pk and not e.ended)
    ends = {e.id: (e.target, e.source) if turned else (e.source, e.target) for e in edges}
    return {pk: holder for pk, (holder, held) in ends.items() if held.id == item.id}


def hand_over(
    campaign: Campaign, item_id: int, holder_id: int, *, user: User | None = None, **details: Any
) -> list[Fact]:
    """Make someone an item's one holder. `details` are a NewFact's. Returns what was added."""
    with changing_canon(campaign):
        gm, book = gm_viewpoint(campaign), TypeBook(campaign)
        item, holder = access_entity(gm, item_id), access_entity(gm, holder_id)
        if item.id == holder.id:
            raise BadInput(HOLDS_ITSELF)
        holders = holders_of(item, graph_of(gm), book)
        ids = [pk for pk, known in holders.items() if known.id != holder.id]
        former = list(Fact.objects.canon(gm, among=ids).select_related("shard").order_by("pk"))
        if former and len(former) == len(holders):
            old = former.pop()
            end = "target_id" if old.entity_id in item.member_ids else "entity_id"
            moved: dict[str, Any] = {**details, end: holder.id, "label": ""}
            added = [add_version(old, user=user, **moved)]
        else:
            wording, label = (HOLDS, "") if book.resolve(HOLDS) else (GENERAL, "holds")
            fact, is_new = relate(
                campaign, holder.id, wording, item.id, user=user, label=label, **details
            )
            added = [fact] if is_new else []
        return added + [add_version(it, user=user, ended=True, **details) for it in former]
