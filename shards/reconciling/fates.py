"""What the GM has decided about a passage, in a form that can be compared."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from campaigns.models import Source
from shards.models import Placement, Shard, SourcePlacement, Status
from shards.reconciling.pieces import Fate, stays_whole


def fates_in(source: Source, old: Sequence[Shard]) -> Fate:
    """Passages that the same people know, and that stand alike in review, may be cut anew."""
    knowers: dict[int, set[Hashable]] = defaultdict(set)
    placed = Placement.unfiltered.filter(shard__any=[shard.pk for shard in old], innate=False)
    for shard_id, *placement in placed.values_list("shard", "dataset", "moment"):
        knowers[shard_id].add(tuple(placement))
    revealed = SourcePlacement.objects.of(source.campaign).filter(source=source)
    of_source = frozenset(revealed.values_list("dataset", "moment"))
    new_status = Status.APPROVED if source.pre_approved else Status.STAGING

    def fate(shard: Shard | None) -> Hashable:
        if shard is None:
            return new_status, of_source
        if stays_whole(shard):
            return shard.pk
        known = frozenset(knowers[shard.pk])
        if shard.moment is not None and not source.dates_its_passages:
            return shard.status, known, shard.moment
        if shard.secret:
            # A secret is not revealed with its source, so one that nobody knows is like new text.
            return (shard.status, known, "secret") if known else (shard.status, of_source)
        return shard.status, known

    return fate


def each_its_own(shard: Shard | None) -> Hashable:
    """For a file's new version, so that only what changed is reviewed, each beside its old self."""
    return shard and shard.pk
