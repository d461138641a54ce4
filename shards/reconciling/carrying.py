"""A change in the story holds for its own sentences. The rest follow the passage's edits."""

from collections import defaultdict
from collections.abc import Sequence

from campaigns.models import Campaign
from prose.merging import merged
from prose.sameness import cut_hash
from shards.models import Shard, ShardRole, Status
from shards.staging import shards_for_review
from shards.store import delete_shards, rewrite_shards


def later_versions(campaign: Campaign, passages: Sequence[Shard]) -> dict[int, list[Shard]]:
    """By lineage."""
    versions = defaultdict(list)
    if lineages := [shard.lineage for shard in passages if shard.lineage]:
        told = shards_for_review(campaign).filter(role=ShardRole.STATEMENT, lineage__any=lineages)
        for shard in told.exclude(status=Status.REJECTED):
            versions[shard.lineage or 0].append(shard)
    return versions


def carry_to_versions(campaign: Campaign, edits: Sequence[tuple[Shard, str, str]]) -> None:
    """Each edit is a passage, with its text before and after."""
    versions = later_versions(campaign, [shard for shard, _, _ in edits])
    carry_into(
        campaign,
        [
            (version, before, after)
            for shard, before, after in edits
            for version in versions.get(shard.lineage or 0, ())
            if version.pk != shard.pk
        ],
    )


def carry_into(campaign: Campaign, edits: Sequence[tuple[Shard, str, str]]) -> None:
    """Make in each shard the edit that another text had. One that is left with no words goes."""
    changed = {}
    for shard, before, after in edits:
        content = shard.content
        text = merged(before, after, content.text).text.strip()
        if text != content.text:
            content.text, content.cut_hash = text, cut_hash(text)
            changed[shard.pk] = content
    rewrite_shards(campaign, [content for content in changed.values() if content.text])
    delete_shards(campaign, [pk for pk, content in changed.items() if not content.text])
