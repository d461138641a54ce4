"""Which side of a conflict within canon is the newer.

Settling a conflict can put a new shard in a passage's place. The sentences that it left alone are
no newer for that, so each is dated by the first shard that held it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Q

from campaigns.models import Campaign
from enrichment.conflicts.rules.comparing import later_first
from enrichment.conflicts.statements import Contradiction, Side, Statement
from shards.models import Shard, Status
from shards.staging import shards_for_review


def as_first_written(campaign: Campaign, found: Sequence[Contradiction]) -> list[Contradiction]:
    in_canon = [each for each in found if each.new.statement.is_canon]
    if not in_canon:
        return list(found)
    forerunners = _Forerunners(campaign, [s.statement for c in in_canon for s in (c.new, c.old)])
    return [forerunners.in_order(each) if each.new.statement.is_canon else each for each in found]


class _Forerunners:
    """The earlier versions of some statements, and what was retracted from their sources."""

    def __init__(self, campaign: Campaign, statements: Sequence[Statement]) -> None:
        earlier = shards_for_review(campaign).filter(
            Q(lineage__in={it.lineage for it in statements if it.lineage})
            | Q(source__in={it.source_id for it in statements}, status=Status.REJECTED)
        )
        self._versions: dict[int | None, list[Shard]] = defaultdict(list)
        self._retracted: dict[int | None, list[Shard]] = defaultdict(list)
        for shard in earlier:
            if shard.lineage:
                self._versions[shard.lineage].append(shard)
            if shard.source_id and shard.status == Status.REJECTED:
                self._retracted[shard.source_id].append(shard)

    def in_order(self, conflict: Contradiction) -> Contradiction:
        dated = replace(conflict, new=self._dated(conflict.new), old=self._dated(conflict.old))
        if dated == conflict or later_first(dated) == dated:
            return conflict
        return replace(conflict, new=conflict.old, old=conflict.new)

    def _dated(self, side: Side) -> Side:
        now = side.statement
        earlier = (*self._versions[now.lineage], *self._retracted[now.source_id])
        holders = [shard for shard in earlier if shard.pk < now.id and side.raw in shard.text]
        if not holders:
            return side
        first = min(holders, key=lambda shard: shard.pk)
        return replace(side, statement=replace(now, order=first.pk, moment=first.moment))
