"""An approved change takes the place of the shard that it replaces, and an undo gives it back."""

from collections import defaultdict
from collections.abc import Container, Iterable

from campaigns import signals as source_signals
from campaigns.models import Campaign, Source
from shards import signals
from shards.models import Flag, Shard, ShardRole, ShardText
from shards.placements import (
    conceal_shards,
    copy_placements,
    hold_back_newly_doubtful,
    place_new_passages,
)
from shards.quotes import follow_quotes
from shards.readers.document import Passage
from shards.reconciling.carrying import carry_to_versions
from shards.staging import shards_for_review
from shards.store import set_flag, update_shards


def outgoing_ids(shard_ids: Iterable[int]) -> set[int]:
    """The shards that approving these would replace."""
    rows = ShardText.unfiltered.filter(shard__any=list(shard_ids), replaces__isnull=False)
    rows = rows.exclude(replaces__content__flags__contains=[Flag.REPLACED])
    return set(rows.values_list("replaces", flat=True))


def replacements_of(campaign: Campaign, old_ids: Iterable[int]) -> dict[Shard, list[Shard]]:
    """A passage can be replaced by several, which are decided together."""
    shards, old_ids = shards_for_review(campaign), list(old_ids)
    olds = shards.in_bulk(old_ids)
    found = defaultdict(list)
    for shard in shards.filter(content__replaces__any=old_ids):
        found[olds[shard.content.replaces_id or 0]].append(shard)
    return found


def hand_over(
    campaign: Campaign, replacements: dict[Shard, list[Shard]], just_approved: Container[int]
) -> None:
    """The new shards get the old ones' readers, later versions and facts."""
    for old, news in replacements.items():
        heirs = _heirs(old, news)
        # It may have been revealed with its source while it waited, though the old one is not.
        conceal_shards(campaign, [shard.pk for shard in heirs if shard.pk in just_approved])
        for heir in heirs:
            copy_placements(campaign, old.pk, heir.pk)
        if old.lineage:
            update_shards(campaign, [shard.pk for shard in heirs[:1]], lineage=old.lineage)
            carry_to_versions(campaign, [(old, old.text, heirs[0].text if heirs else "")])
        if old.source and old.role == ShardRole.PASSAGE:
            place_new_passages(old.source, [shard for shard in news if shard not in heirs])
            former = Passage(old.text, tuple(old.content.headings))
            hold_back_newly_doubtful(old.source, [(heir, former) for heir in heirs])
        follow_quotes(campaign, [old.pk], [it.content for it in news], {old.pk: old.text})
    set_flag(campaign, [old.pk for old in replacements], Flag.REPLACED)
    firsts = {old.pk: it.pk for old, its in replacements.items() for it in _heirs(old, its)[:1]}
    signals.shards_succeeded.send(Shard, campaign=campaign, heirs=firsts)


def hand_back(campaign: Campaign, replacements: dict[Shard, list[Shard]]) -> None:
    for old, news in replacements.items():
        if versioned := [shard for shard in news if shard.lineage]:
            carry_to_versions(campaign, [(versioned[0], versioned[0].text, old.text)])
            update_shards(campaign, [old.pk], lineage=versioned[0].lineage)
            update_shards(campaign, [shard.pk for shard in versioned], lineage=None)
        texts = {shard.pk: shard.text for shard in news}
        follow_quotes(campaign, list(texts), [old.content], texts)
    set_flag(campaign, [old.pk for old in replacements], Flag.REPLACED, on=False)
    olds = {shard.pk: old.pk for old, news in replacements.items() for shard in _heirs(old, news)}
    signals.shards_succeeded.send(Shard, campaign=campaign, heirs=olds)


def _heirs(old: Shard, news: list[Shard]) -> list[Shard]:
    """What has become secret, or has ceased to be, does not take the old shard's readers."""
    return [shard for shard in news if shard.secret == old.secret]


def announce_replaced(campaign: Campaign, shards: Iterable[Shard]) -> None:
    """So that what quotes these shards can move to the ones that took their place."""
    for source in Source.objects.of(campaign).filter(pk__in={it.source_id for it in shards}):
        source_signals.passages_replaced.send(Source, source=source)
