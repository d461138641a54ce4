from django.http import HttpRequest
from ninja import Query

from campaigns.api.base import Schema, ViewQuery, gm_access, member_access, new_router
from campaigns.viewpoints import gm_viewpoint
from knowledge.editing.actions import edit_shard
from shards.presenting import ShardOut, shards_out
from shards.staging import shard_as_seen

router = new_router("Review")


class ShardChanges(Schema):
    title: str | None = None
    text: str | None = None
    entity_type: str | None = None


@router.get("/{campaign_id}/shards/{shard_id}")
def get_shard(
    request: HttpRequest, campaign_id: str, shard_id: str, view: Query[ViewQuery]
) -> ShardOut:
    viewpoint = view.resolve(member_access(request, campaign_id))
    return shards_out([shard_as_seen(viewpoint, shard_id)], viewpoint)[0]


@router.patch("/{campaign_id}/shards/{shard_id}")
def update_shard(
    request: HttpRequest, campaign_id: str, shard_id: str, body: ShardChanges
) -> ShardOut:
    access = gm_access(request, campaign_id)
    shard = edit_shard(access.campaign, shard_id, gm=access.user, **body.model_dump())
    return shards_out([shard], gm_viewpoint(access.campaign))[0]
