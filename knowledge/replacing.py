"""A new version of any shard, from a session on."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict
from campaigns.limits import checked_text
from campaigns.models import Campaign, Standing
from campaigns.moments import end_of
from knowledge.facts import access_fact, add_version
from knowledge.models import FactKind
from shards.editing import SHARD_CHARACTERS
from shards.models import Shard, ShardRole, Status
from shards.placements import datasets_named, reveal_shards
from shards.readers.markdown import split_secrets
from shards.staging import access_shard
from shards.store import NewShard, add_shards
from shards.versions import succeed


def replace_shard(
    campaign: Campaign,
    shard_id: object,
    text: str,
    *,
    user: User | None,
    session: int | None = None,
    datasets: Iterable[str] = (),
) -> Shard:
    """The old version stays true of its time, and for whoever is not among `datasets`."""
    text = checked_text(text, what="The text", limit=SHARD_CHARACTERS).strip()
    if not text:
        raise BadInput("Say what is true now.")
    moment = end_of(session)
    with changing_canon(campaign):
        old, dataset_ids = access_shard(campaign, shard_id), datasets_named(campaign, datasets)
        if old.status != Status.APPROVED:
            raise Conflict("Only canon has versions. Edit this shard, or approve it first.")
        standing = old.standing if session is None else Standing.HAPPENED
        fact = access_fact(campaign, old.pk) if old.role == ShardRole.FACT else None
        if fact and fact.kind != FactKind.RELATIONSHIP:
            new = add_version(fact, moment=moment, user=user, value=text, standing=standing).shard
        else:
            new = _add_statement(old, text, moment, standing)
        if old.secret or not new.secret:
            reveal_shards(campaign, [new.pk], dataset_ids, moment=moment)
        return new


def _add_statement(old: Shard, text: str, moment: int | None, standing: str) -> Shard:
    """Secret blocks in the new text become a secret shard beside the version."""
    open_text, secret_text = (part.strip() for part in split_secrets(text))
    drafts = [
        NewShard(
            title=old.title,
            text=part,
            secret=secret,
            status=Status.APPROVED,
            source=old.source,
            standing=standing,
            moment=moment,
            position=old.position,
            headings=old.content.headings,
            entity_type=old.content.entity_type,
            context_type=old.content.context_type,
        )
        for part, secret in ((open_text, old.secret), (secret_text, True))
        if part
    ]
    new = add_shards(old.campaign, drafts)[0]
    succeed(old.campaign, old, new)
    return new
