from django.http import HttpRequest

from campaigns.api.base import Id, Schema, Success, gm_access, new_router
from campaigns.limits import parse_id
from enrichment.neighbours import staging
from enrichment.neighbours.finding import neighbour_of_shard
from enrichment.schemas import NeighbourOut
from shards.staging import access_shard

router = new_router("Review")


class Beside(Schema):
    neighbour: NeighbourOut | None


class Shown(Schema):
    neighbour_id: Id | None = None


class Replaced(Success):
    change_id: Id | None


@router.get("/{campaign_id}/shards/{shard_id}/neighbour")
def get_neighbour(request: HttpRequest, campaign_id: str, shard_id: str) -> Beside:
    """The sentence that a waiting statement is most like, if there is one."""
    found = neighbour_of_shard(access_shard(gm_access(request, campaign_id).campaign, shard_id))
    return Beside(neighbour=NeighbourOut.model_validate(found) if found else None)


@router.post("/{campaign_id}/shards/{shard_id}/neighbour/replace")
def replace_neighbour(
    request: HttpRequest,
    campaign_id: str,
    shard_id: str,
    body: Shown = Shown(),  # noqa: B008
) -> Replaced:
    access = gm_access(request, campaign_id)
    shown = parse_id(body.neighbour_id) if body.neighbour_id else None
    change = staging.replace_neighbour(access.campaign, shard_id, gm=access.user, shown=shown)
    return Replaced(change_id=str(change.pk) if change else None)
