from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query

from campaigns.access import Access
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
from campaigns.limits import parse_ids
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.changes import changing, retracting
from knowledge.changes.echoes import Echo, echoes_of
from knowledge.changes.history import versions_of
from knowledge.changes.record import changes_of, steps_of, undo_change
from knowledge.models import Change
from shards.models import Shard
from shards.presenting import ShardOut, shards_out
from shards.staging import shard_as_seen

router = new_router("Changes")


class When(Schema):
    session: Number | None = None
    datasets: list[Id] | None = None

    def arguments(self, access: Access) -> dict[str, Any]:
        """What every action that adds a version takes."""
        return {"user": access.user, "session": self.session, "datasets": self.datasets or ()}


class Ending(When):
    echo_ids: list[Id] = []

    def arguments(self, access: Access) -> dict[str, Any]:
        return super().arguments(access) | {"echo_ids": parse_ids(self.echo_ids)}


class Replacement(Ending):
    text: str


class NewStatus(When):
    status: str


class RetractionIn(Schema):
    sentences: list[str] | None = None
    echo_ids: list[Id] = []
    preview: bool = False


class Version(ShardOut):
    change_id: Id


class EchoOut(Schema):
    shard_id: Id
    title: str
    sentences: list[str]


class Echoes(Schema):
    echoes: list[EchoOut]


class Retracted(Success, Echoes):
    change_id: Id | None
    dependents: list[ShardOut]


class Versions(Schema):
    versions: list[ShardOut]


class StepOut(Schema):
    effect: str
    shard_id: Id


class ChangeOut(Schema):
    id: Id
    kind: str
    session: int | None
    created_at: datetime
    steps: list[StepOut] = []


class ChangeList(Schema):
    changes: list[ChangeOut]
    total: int


def _version(campaign: Campaign, change: Change, shard: Shard) -> Version:
    (out,) = shards_out([shard], gm_viewpoint(campaign))
    return Version(**dict(out), change_id=str(change.pk))


def _echoes_out(echoes: list[Echo]) -> list[EchoOut]:
    return [
        EchoOut(shard_id=str(e.shard.pk), title=e.shard.title, sentences=[*e.sentences])
        for e in echoes
    ]


@router.post("/{campaign_id}/shards/{shard_id}/replace")
def replace(request: HttpRequest, campaign_id: str, shard_id: str, body: Replacement) -> Version:
    access = gm_access(request, campaign_id)
    done = changing.change_shard(access.campaign, shard_id, body.text, **body.arguments(access))
    return _version(access.campaign, *done)


@router.post("/{campaign_id}/relationships/{relationship_id}/end")
def end(request: HttpRequest, campaign_id: str, relationship_id: str, body: Ending) -> Version:
    access = gm_access(request, campaign_id)
    done = changing.end_relationship(access.campaign, relationship_id, **body.arguments(access))
    return _version(access.campaign, *done)


@router.post("/{campaign_id}/entities/{entity_id}/status")
def set_status(request: HttpRequest, campaign_id: str, entity_id: str, body: NewStatus) -> Version:
    access = gm_access(request, campaign_id)
    done = changing.set_status(access.campaign, entity_id, body.status, **body.arguments(access))
    return _version(access.campaign, *done)


@router.get("/{campaign_id}/shards/{shard_id}/echoes")
def echoes(request: HttpRequest, campaign_id: str, shard_id: str) -> Echoes:
    """The other shards that say the same."""
    shard = changing.canon_shard(gm_access(request, campaign_id).campaign, shard_id)
    return Echoes(echoes=_echoes_out(echoes_of(shard)))


@router.get("/{campaign_id}/shards/{shard_id}/versions")
def versions(
    request: HttpRequest, campaign_id: str, shard_id: str, view: Query[ViewQuery]
) -> Versions:
    viewpoint = view.resolve(member_access(request, campaign_id))
    shard = shard_as_seen(viewpoint, shard_id)
    return Versions(versions=shards_out((versions_of(viewpoint, shard) or [[shard]])[0], viewpoint))


@router.post("/{campaign_id}/shards/{shard_id}/retract")
def retract(request: HttpRequest, campaign_id: str, shard_id: str, body: RetractionIn) -> Retracted:
    access = gm_access(request, campaign_id)
    campaign, only, echo_ids = access.campaign, body.sentences, parse_ids(body.echo_ids)
    plan = retracting.plan_retraction(campaign, shard_id, only=only, echo_ids=echo_ids)
    change = None
    if not body.preview:
        change = retracting.retract_shard(
            campaign, shard_id, user=access.user, only=only, echo_ids=echo_ids
        )
    return Retracted(
        change_id=str(change.pk) if change else None,
        dependents=shards_out(plan.dependents, gm_viewpoint(campaign)),
        echoes=_echoes_out(plan.echoes),
    )


@router.get("/{campaign_id}/changes")
def list_changes(request: HttpRequest, campaign_id: str, paging: Query[Paging]) -> ChangeList:
    campaign = gm_access(request, campaign_id).campaign
    changes = paging.of(changes_of(campaign))
    shown = {change.pk: ChangeOut.model_validate(change) for change in changes}
    for step in steps_of(campaign, changes):
        shown[step.change_id].steps.append(StepOut.model_validate(step))
    return ChangeList(changes=[*shown.values()], total=changes_of(campaign).count())


@router.post("/{campaign_id}/changes/{change_id}/undo")
def undo(request: HttpRequest, campaign_id: str, change_id: str) -> Success:
    access = gm_access(request, campaign_id)
    undo_change(access.campaign, change_id, user=access.user)
    return Success()
