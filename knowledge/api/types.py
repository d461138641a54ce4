from django.http import HttpRequest
from ninja import Query

from campaigns.api.base import Id, Paging, Schema, Success, gm_access, new_router
from knowledge import relationship_types, relationships
from knowledge.models import RelationshipType
from knowledge.relationship_types import access_type, use_counts

router = new_router("Relationship types")


class TypeChanges(Schema):
    name: str | None = None
    inverse_name: str | None = None
    label: str | None = None
    inverse_label: str | None = None
    description: str | None = None
    symmetric: bool | None = None


class TypeIn(TypeChanges):
    name: str


class Deletion(Schema):
    move_to: str | None = None
    reverse: bool = False
    confirm: bool = False


class TypeOut(Schema):
    id: Id
    name: str
    inverse_name: str
    label: str
    inverse_label: str
    description: str
    symmetric: bool
    template: bool
    count: int = 0


class TypeList(Schema):
    types: list[TypeOut]
    total: int


def _type_out(type_: RelationshipType, counts: dict[int, int]) -> TypeOut:
    return TypeOut.model_validate(type_).model_copy(update={"count": counts.get(type_.pk, 0)})


@router.get("/{campaign_id}/relationship-types")
def list_types(request: HttpRequest, campaign_id: str, paging: Query[Paging]) -> TypeList:
    campaign = gm_access(request, campaign_id).campaign
    types, counts = RelationshipType.objects.of(campaign), use_counts(campaign)
    return TypeList(types=[_type_out(t, counts) for t in paging.of(types)], total=types.count())


@router.post("/{campaign_id}/relationship-types")
def create_type(request: HttpRequest, campaign_id: str, body: TypeIn) -> TypeOut:
    campaign = gm_access(request, campaign_id).campaign
    return _type_out(relationship_types.create_type(campaign, **body.model_dump()), {})


@router.get("/{campaign_id}/relationship-types/{type_id}")
def get_type(request: HttpRequest, campaign_id: str, type_id: str) -> TypeOut:
    campaign = gm_access(request, campaign_id).campaign
    return _type_out(access_type(campaign, type_id), use_counts(campaign))


@router.patch("/{campaign_id}/relationship-types/{type_id}")
def update_type(request: HttpRequest, campaign_id: str, type_id: str, body: TypeChanges) -> TypeOut:
    campaign = gm_access(request, campaign_id).campaign
    type_ = relationships.revise_type(access_type(campaign, type_id), **body.model_dump())
    return _type_out(type_, use_counts(campaign))


@router.delete("/{campaign_id}/relationship-types/{type_id}")
def delete_type(
    request: HttpRequest, campaign_id: str, type_id: str, how: Query[Deletion]
) -> Success:
    """A type in use needs `moveTo`, another type's id, or `confirm` to delete its uses too."""
    access = gm_access(request, campaign_id)
    type_ = access_type(access.campaign, type_id)
    if how.move_to:
        into = access_type(access.campaign, how.move_to)
        relationships.merge_type(type_, into, reverse=how.reverse, user=access.user)
    else:
        relationships.delete_type(type_, with_uses=how.confirm, user=access.user)
    return Success()
