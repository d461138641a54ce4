"""How things changed: the versions that a viewpoint has known, oldest first."""

from collections import defaultdict

from django.db.models import F, Q

from campaigns.viewpoints import Viewpoint
from knowledge.directory import Known
from knowledge.models import Fact
from shards.models import Shard


def versions_of(viewpoint: Viewpoint, shard: Shard) -> list[list[Shard]]:
    return _lineages(viewpoint, Q(lineage=shard.lineage)) if shard.lineage else []


def versions_about(viewpoint: Viewpoint, known: Known) -> list[list[Shard]]:
    either_side = Q(entity__any=known.member_ids) | Q(target__any=known.member_ids)
    facts = Fact.objects.canon(viewpoint, history=True).filter(either_side)
    return _lineages(viewpoint, Q(lineage__in=facts.values("shard__lineage")))


def _lineages(viewpoint: Viewpoint, which: Q) -> list[list[Shard]]:
    """One readable version is no history: showing it would tell that there is another."""
    shards = Shard.objects.canon(viewpoint, history=True).filter(which)
    lineages = defaultdict(list)
    for shard in shards.order_by(F("moment").asc(nulls_first=True), "id"):
        lineages[shard.lineage].append(shard)
    return [versions for versions in lineages.values() if len(versions) > 1]
