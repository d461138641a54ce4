"""The `conflict` flag on what waits for review, and the memory of what the GM keeps."""

from collections.abc import Iterable, Sequence

from campaigns.models import Campaign
from enrichment.conflicts.finding import conflicts_of_shards
from enrichment.conflicts.statements import Contradiction
from enrichment.models import KeptConflict
from shards.models import Flag, Shard
from shards.store import set_flag


def flag_conflicts(campaign: Campaign, waiting: Sequence[Shard]) -> None:
    conflicting = {each.new.statement.id for each in conflicts_of_shards(campaign, waiting)}
    flagged = {shard.pk for shard in waiting if Flag.CONFLICT in shard.content.flags}
    # Setting a flag takes the campaign's lock, which most imports need never wait for.
    if conflicting - flagged:
        set_flag(campaign, conflicting - flagged, Flag.CONFLICT)
    if flagged - conflicting:
        set_flag(campaign, flagged - conflicting, Flag.CONFLICT, on=False)


def keep_approved(campaign: Campaign, approved: Sequence[Shard]) -> None:
    """To approve a flagged shard by name is to keep both statements."""
    ids = {shard.pk for shard in approved}
    for each in conflicts_of_shards(campaign, approved):
        own = each.new if each.new.statement.id in ids else each.old
        remember_kept(campaign, [each], approved_id=own.statement.id)
    set_flag(campaign, ids, Flag.CONFLICT, on=False)


def remember_kept(
    campaign: Campaign, conflicts: Iterable[Contradiction], *, approved_id: int | None = None
) -> None:
    KeptConflict.objects.bulk_create(
        (KeptConflict(campaign=campaign, key=it.key, approved_id=approved_id) for it in conflicts),
        ignore_conflicts=True,
    )
