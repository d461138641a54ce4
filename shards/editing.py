"""Correcting a shard in place."""

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict
from campaigns.limits import checked_choice, checked_line, checked_text
from campaigns.models import Campaign, SourceKind
from prose.merging import merged
from shards import signals
from shards.cutting import cut_markdown
from shards.models import Flag, Shard, ShardRole, Status
from shards.placements import conceal_shards
from shards.readers.markdown import split_secrets
from shards.rewording import Rewriter, is_written_passage
from shards.staging import access_shard, shards_for_review
from shards.store import ENTITY_TYPES, add_shards, rewrite_shards, update_shards
from shards.versions import statement_like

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
        content = shard.content
        changes = _checked_changes(shard, title, text, entity_type)
        if not changes:
            return shard
        # A fact's owner saves the change itself, and says so.
        answers = signals.shard_editing.send(Shard, shard=shard, changes=changes, user=gm)
        if any(handled for _, handled in answers):
            return access_shard(campaign, shard.pk)
        new_text = changes.pop("text", None)
        for field, value in changes.items():
            setattr(content, field, value)
        if new_text is None:
            rewrite_shards(campaign, [content])
        else:
            content.flags = [flag for flag in content.flags if flag not in _MENDED_BY_EDITING]
            content.confidence = max(content.confidence, 0.95)
            _edit_text(shard, new_text, gm)
        return shards_for_review(campaign).filter(pk=shard.pk).first() or shard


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


def _edit_text(shard: Shard, text: str, gm: User | None) -> None:
    campaign, old = shard.campaign, shard.text
    if shard.role == ShardRole.PASSAGE and shard.source and shard.source.kind == SourceKind.ABOUT:
        raise Conflict("This is the campaign's title or description. Edit it in the settings.")
    if not (shard.secret or is_written_passage(shard)):
        text = _set_secrets_apart(shard, text)
    rewriter = Rewriter(campaign, gm)
    rewriter.reword(shard, text)
    if shard.role == ShardRole.STATEMENT and shard.lineage:
        # The sentences that a change left alone are still the passage's own.
        passages = shards_for_review(campaign).filter(role=ShardRole.PASSAGE, lineage=shard.lineage)
        for passage in passages.filter(status=Status.APPROVED):
            corrected = merged(old, text, passage.text, adding=False).text.strip()
            if corrected and corrected != passage.text:
                rewriter.reword(passage, corrected)
    rewriter.save()


def _set_secrets_apart(shard: Shard, text: str) -> str:
    """With no source to cut it anew, a secret block would be read by all who know the shard."""
    open_text, secret = (part.strip() for part in split_secrets(text))
    if not secret:
        return text
    words = "\n\n".join(passage.text for passage in cut_markdown(secret))
    if not open_text:
        conceal_shards(shard.campaign, [shard.pk])
        update_shards(shard.campaign, [shard.pk], secret=True)
        return words
    add_shards(shard.campaign, [statement_like(shard, words, secret=True, status=shard.status)])
    return open_text
