"""The wiki's tree, its tags, and the GM's own kinds."""

from django.http import HttpRequest
from ninja import Query
from pydantic import Field

from campaigns.api.base import (
    Paging,
    Schema,
    Success,
    ViewQuery,
    gm_access,
    member_access,
    new_router,
)
from knowledge.models import OwnKind
from knowledge.order import kinds, moving
from knowledge.order.tags import tags_of
from knowledge.order.tree import tree_of

router = new_router("The wiki's order")


class ListQuery(Paging, ViewQuery):
    pass


class BranchQuery(ListQuery):
    under: str = ""


class NodeOut(Schema):
    key: str
    name: str
    kind: str | None
    own_kind: str | None
    count: int


class BranchOut(Schema):
    nodes: list[NodeOut]
    total: int


class Move(Schema):
    key: str
    into: str


class Moved(Success):
    held_back: int


class TagOut(Schema):
    name: str
    count: int


class TagList(Schema):
    tags: list[TagOut]
    total: int


class Kind(Schema):
    name: str
    base: str
    plural: str = Field("", description="The name with an s, unless given.")


class KindList(Schema):
    kinds: list[Kind]
    total: int


@router.get("/{campaign_id}/tree")
def list_branch(request: HttpRequest, campaign_id: str, query: Query[BranchQuery]) -> BranchOut:
    children = (
        tree_of(query.resolve(member_access(request, campaign_id))).access(query.under).children
    )
    nodes = [
        NodeOut(
            key=it.key,
            name=it.name,
            kind=it.kind or None,
            own_kind=it.own_kind or None,
            count=it.count,
        )
        for it in query.of(children)
    ]
    return BranchOut(nodes=nodes, total=len(children))


@router.post("/{campaign_id}/tree/move")
def move_node(request: HttpRequest, campaign_id: str, body: Move) -> Moved:
    access = gm_access(request, campaign_id)
    return Moved(held_back=moving.move(access.campaign, body.key, body.into, user=access.user))


@router.get("/{campaign_id}/tags")
def list_tags(request: HttpRequest, campaign_id: str, query: Query[ListQuery]) -> TagList:
    tags = list(tags_of(query.resolve(member_access(request, campaign_id))).values())
    listed = [TagOut(name=tag.name, count=len(tag.keys)) for tag in query.of(tags)]
    return TagList(tags=listed, total=len(tags))


@router.get("/{campaign_id}/kinds")
def list_kinds(request: HttpRequest, campaign_id: str, query: Query[Paging]) -> KindList:
    own = list(OwnKind.objects.of(gm_access(request, campaign_id).campaign))
    return KindList(kinds=[Kind.model_validate(it) for it in query.of(own)], total=len(own))


@router.post("/{campaign_id}/kinds")
def add_kind(request: HttpRequest, campaign_id: str, body: Kind) -> Kind:
    campaign = gm_access(request, campaign_id).campaign
    return Kind.model_validate(kinds.add_kind(campaign, body.name, body.base, plural=body.plural))
