from dataclasses import dataclass

from django import template

from shards.models import Shard, Status
from shards.reconciling.replacing import outgoing_ids, replacements_of

register = template.Library()


@dataclass(frozen=True)
class Replacement:
    old: Shard
    text: str  # of this shard and of those that are approved with it
    others: int
    is_first: bool  # of those


@register.filter
def replacement(shard: Shard) -> Replacement | None:
    """What approving a waiting shard would replace."""
    if shard.status != Status.STAGING or not shard.content.replaces_id:
        return None
    for old, news in replacements_of(shard.campaign, outgoing_ids([shard.pk])).items():
        waiting = [it for it in news if it.status == Status.STAGING]
        texts = (f"%%{it.text}%%" if it.secret and not old.secret else it.text for it in waiting)
        return Replacement(old, "\n\n".join(texts), len(waiting) - 1, waiting[0] == shard)
    return None
