from django.http import HttpRequest
from ninja import Query

from campaigns.api.base import (
    Id,
    Number,
    Paging,
    Schema,
    Success,
    ViewQuery,
    gm_access,
    member_access,
    new_router,
)
from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import access_entity, directory_of
from knowledge.graph import graph_of
from knowledge.models import FactKind
from knowledge.relationships import relate
from knowledge.wiki.corrections import access_canon_fact, correct_fact, remove_fact
from knowledge.wiki.entries import Entry, entries_of, readable_facts

router = new_router("Relationships")


class RelationshipIn(Schema):
    source: Id
    type: str
    target: Id
    session: Number | None = None
    label: str = ""


class RelationshipChanges(Schema):
    label: str


class RelationshipQuery(Paging, ViewQuery):
    entity: str | None = None


class RelationshipOut(Schema):
    """As it is stored. Only `text` is worded from the side of the entity that was asked for."""

    id: Id  # also its shard's
    source: Id
    type: str
    target: Id
    text: str
    ended: bool
    label: str = ""


class RelationshipList(Schema):
    relationships: list[RelationshipOut]
    total: int


def relationship_out(entry: Entry) -> RelationshipOut:
    assert entry.other and entry.fact.type
    source, target = (entry.other, entry.subject) if entry.turned else (entry.subject, entry.other)
    return RelationshipOut(
        id=str(entry.fact.pk),
        source=str(source.id),
        type=entry.fact.type.name,
        target=str(target.id),
        text=entry.in_words,
        label=entry.fact.label,
        ended=entry.fact.ended,
    )


@router.get("/{campaign_id}/relationships")
def list_relationships(
    request: HttpRequest, campaign_id: str, query: Query[RelationshipQuery]
) -> RelationshipList:
    viewpoint = query.resolve(member_access(request, campaign_id))
    side = access_entity(viewpoint, query.entity) if query.entity else None
    graph = graph_of(viewpoint)
    edges = graph.edges_of(side) if side else graph.edges
    facts = readable_facts(viewpoint).filter(pk__any=[edge.id for edge in query.of(edges)])
    entries = entries_of(facts.order_by("pk"), directory_of(viewpoint), side=side)
    return RelationshipList(relationships=[relationship_out(e) for e in entries], total=len(edges))


@router.post("/{campaign_id}/relationships")
def create_relationship(
    request: HttpRequest, campaign_id: str, body: RelationshipIn
) -> RelationshipOut:
    """One that exists already, in whatever wording, is returned rather than stored again."""
    access = gm_access(request, campaign_id)
    viewpoint = gm_viewpoint(access.campaign)
    source, target = access_entity(viewpoint, body.source), access_entity(viewpoint, body.target)
    fact, _ = relate(
        access.campaign,
        source.id,
        body.type,
        target.id,
        user=access.user,
        moment=end_of(body.session),
        label=body.label,
    )
    return relationship_out(entries_of([fact], directory_of(viewpoint))[0])


@router.patch("/{campaign_id}/relationships/{relationship_id}")
def update_relationship(
    request: HttpRequest, campaign_id: str, relationship_id: str, body: RelationshipChanges
) -> RelationshipOut:
    """Whoever knows the relationship reads the new label. An empty one removes it."""
    access = gm_access(request, campaign_id)
    fact = access_canon_fact(access.campaign, relationship_id, kind=FactKind.RELATIONSHIP)
    fact = correct_fact(fact, user=access.user, label=body.label)
    return relationship_out(entries_of([fact], directory_of(gm_viewpoint(access.campaign)))[0])


@router.delete("/{campaign_id}/relationships/{relationship_id}")
def delete_relationship(request: HttpRequest, campaign_id: str, relationship_id: str) -> Success:
    access = gm_access(request, campaign_id)
    fact = access_canon_fact(access.campaign, relationship_id, kind=FactKind.RELATIONSHIP)
    remove_fact(fact, user=access.user)
    return Success()
