"""A shard as the API and the mirror give it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from campaigns.api.base import Id, Schema
from campaigns.models import Dataset
from campaigns.viewpoints import Viewpoint
from shards.models import Placement, Shard
from shards.models.gate import placements_read_by


class Metadata(Schema):
    """A viewpoint other than the GM's gets only the fields without a default."""

    origin: str
    entity_type: str
    standing: str
    headings: list[str]
    session: int | None
    datasets: list[str]
    path: str | None = None
    source_id: Id | None = None
    source_name: str | None = None
    resource_id: Id | None = None
    page: int | None = None
    confidence: float | None = None
    flags: list[str] = []
    context_type: str | None = None
    secret: bool | None = None
    replaces_id: Id | None = None


class ShardOut(Schema):
    id: Id
    title: str
    text: str
    status: str
    metadata: Metadata


def datasets_knowing(shard_ids: Iterable[int], viewpoint: Viewpoint) -> dict[int, list[str]]:
    """For each shard, the keys of its datasets. Only the GM learns of those they do not read."""
    placements = Placement.unfiltered.all() if viewpoint.is_gm else placements_read_by(viewpoint)
    rows = placements.filter(shard__any=list(shard_ids), innate=False).order_by("dataset_id")
    known = defaultdict(list)
    for shard_id, dataset_id, kind in rows.values_list("shard", "dataset", "dataset__kind"):
        known[shard_id].append(str(dataset_id) if kind == Dataset.Kind.ENTITY else kind)
    return known


def shards_out(shards: Sequence[Shard], viewpoint: Viewpoint) -> list[ShardOut]:
    known = datasets_knowing((shard.pk for shard in shards), viewpoint)
    return [_shard_out(shard, known[shard.pk], viewpoint.is_gm) for shard in shards]


def _shard_out(shard: Shard, datasets: list[str], for_gm: bool) -> ShardOut:
    content, source = shard.content, shard.source
    gm_only = {
        "path": shard.path,
        "source_id": shard.source_id,
        "source_name": shard.source_name or None,
        "resource_id": source and source.resource_id,
        "page": content.page,
        "confidence": content.confidence,
        "flags": content.flags,
        "context_type": content.context_type or None,
        "secret": shard.secret,
        "replaces_id": content.replaces_id,
    }
    metadata = Metadata.model_validate(
        {
            "origin": shard.origin,
            "entity_type": content.entity_type,
            "standing": shard.standing,
            "headings": content.headings,
            "session": shard.session,
            "datasets": datasets,
            **(gm_only if for_gm else {}),
        }
    )
    return ShardOut(
        id=str(shard.pk), title=shard.title, text=shard.text, status=shard.status, metadata=metadata
    )
