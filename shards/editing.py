"""Correcting a shard in place."""

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict
from campaigns.limits import checked_choice, checked_line, checked_text
from campaigns.models import Campaign, SourceKind
from campaigns.sources import WRITTEN_KINDS, access_source, update_source
from prose.sameness import cut_hash
from shards import signals
from shards.models import Flag, Shard, ShardRole, Status
from shards.quotes import follow_quotes
from shards.staging import access_shard
from shards.store import ENTITY_TYPES, rewrite_shards

SHARD_CHARACTERS = 100_000
_MENDED_BY_EDITING = (Flag.GARBLED, Flag.LOW_CONFIDENCE, Flag.DUPLICATE, Flag.QUOTE_GONE)


def edit_shard(
    campaign: Campaign,
    shard_id: object,
    *,
    gm: User | None,
    title: str | None = None,
    text: str | None = None,
    entity_type: str | None = None,
) -> Shard:
    """The shard keeps its id, status and placements. A written source changes with its passage."""
    with changing_canon(campaign):
        shard = access_shard(campaign, shard_id)
        if shard.status == Status.REJECTED:
            raise Conflict("This shard is rejected. Send it back to review before editing it.")
        content, old_text = shard.content, shard.text
        changes = _checked_changes(shard, title, text, entity_type)
        if not changes:
            return shard
        # A fact's owner saves the change itself, and says so.
        answers = signals.shard_editing.send(Shard, shard=shard, changes=changes, user=gm)
        if any(handled for _, handled in answers):
            return access_shard(campaign, shard.pk)
        for field, value in changes.items():
            setattr(content, field, value)
        in_source = "text" in changes and _is_written_passage(shard)
        if "text" in changes:
            content.flags = [flag for flag in content.flags if flag not in _MENDED_BY_EDITING]
            content.confidence = max(content.confidence, 0.95)
        if in_source:
            content.cut_hash = cut_hash(content.text)
        rewrite_shards(campaign, [content])
        follow_quotes(campaign, [shard.pk], [content], {shard.pk: old_text})
        if in_source:
            _edit_source(shard, old_text, gm)
        return shard


def _checked_changes(
    shard: Shard, title: str | None, text: str | None, entity_type: str | None
) -> dict[str, str]:
    changes = {}
    if title is not None and title != shard.title:
        changes["title"] = checked_line(title, what="The title", limit=500)
    if text is not None:
        changes["text"] = checked_text(text, what="The text", limit=SHARD_CHARACTERS).strip()
        if not changes["text"]:
            raise BadInput("The text cannot be empty. Reject the shard instead.")
    if entity_type is not None:
        changes["entity_type"] = checked_choice(entity_type, ENTITY_TYPES, what="The entityType")
    return {key: value for key, value in changes.items() if value != getattr(shard.content, key)}


def _is_written_passage(shard: Shard) -> bool:
    kind = shard.source.kind if shard.source and shard.role == ShardRole.PASSAGE else None
    if kind == SourceKind.ABOUT:
        raise Conflict("This is the campaign's title or description. Edit it in the settings.")
    return kind in WRITTEN_KINDS


def _edit_source(shard: Shard, old_text: str, gm: User | None) -> None:
    source = access_source(shard.campaign, shard.source_id)
    if source.text.count(old_text) == 1:
        update_source(source, user=gm, text=source.text.replace(old_text, shard.text))
    elif source.parent_id is None:
        raise Conflict(f"This passage is part of “{source.title}”. Edit it there.")
    else:
        # An imported note may differ from its passages, as a file does.
        shard.content.cut_hash = cut_hash(old_text)
        shard.content.save(update_fields=["cut_hash"])
