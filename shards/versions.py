"""A change in the story adds a version. The old one stays true of its time."""

from typing import Any

from django.db.models import F, Max, Q

from campaigns.canon_lock import changing_canon
from campaigns.models import Campaign
from shards.models import Shard, ShardRole, Status
from shards.store import NewShard, mark_changed

# What a written or uploaded source is read as: its passages, and words set apart from one.
# A later version is not among them, as it has readers of its own.
AS_WRITTEN = Q(role=ShardRole.PASSAGE) | (
    Q(role=ShardRole.STATEMENT) & (Q(lineage=None) | Q(lineage=F("id")))
)


def succeed(campaign: Campaign, old: Shard, new: Shard) -> None:
    """Make `new` a later version of `old`. It has its own placements, and none to begin with.

    An undated version takes the moment of the latest before it, or it would sort as the oldest.
    """
    with changing_canon(campaign):
        shards = Shard.unfiltered.filter(campaign=campaign)
        lineage = shards.filter(pk=old.pk).values_list("lineage", flat=True).first() or old.pk
        shards.filter(pk=old.pk).update(lineage=lineage)
        if new.moment is None:
            new.moment = shards.filter(lineage=lineage).aggregate(last=Max("moment"))["last"]
        old.lineage = new.lineage = lineage
        shards.filter(pk=new.pk).update(lineage=lineage, moment=new.moment)
        mark_changed(campaign, [old.pk, new.pk])


def statement_like(old: Shard, text: str, **fields: Any) -> NewShard:
    return NewShard(
        **{
            "title": old.title,
            "text": text,
            "status": Status.APPROVED,
            "source": old.source,
            "standing": old.standing,
            "secret": old.secret,
            "moment": old.moment,
            "position": old.position,
            "headings": old.content.headings,
            "page": old.content.page,
            "entity_type": old.content.entity_type,
            "context_type": old.content.context_type,
            **fields,
        }
    )
