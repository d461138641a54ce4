import datetime
from typing import Any

from django.contrib.auth.models import User
from django.dispatch import receiver

from campaigns import signals as campaign_signals
from campaigns.errors import Conflict
from campaigns.models import Campaign, Session, Source
from knowledge.changes.record import follow_heirs
from knowledge.entities import delete_nameless_entities, update_entity
from knowledge.facts import access_fact, edit_fact, facts_touching, reword
from knowledge.models import FactKind
from knowledge.relationship_types import add_templates
from knowledge.session_dates import redate_log_entries
from shards import signals as shard_signals
from shards.models import Shard, ShardRole, Status


@receiver(campaign_signals.campaign_created)
def give_templates(campaign: Campaign, **_: Any) -> None:
    add_templates(campaign)


@receiver(campaign_signals.session_redated)
def follow_session_dates(
    session: Session, date: datetime.date | None, world_date: str, **_: Any
) -> None:
    redate_log_entries(session, date, world_date)


@receiver(campaign_signals.source_deleting)
def delete_entities_of_source(source: Source, **_: Any) -> None:
    """This runs after `shards` has deleted the source's shards, its names among them."""
    delete_nameless_entities(source.campaign)


@receiver(shard_signals.shards_succeeded)
def keep_changes_with_their_passages(campaign: Campaign, heirs: dict[int, int], **_: Any) -> None:
    follow_heirs(campaign, heirs)


@receiver(shard_signals.shard_editing)
def edit_owning_fact(shard: Shard, changes: dict[str, str], user: User | None, **_: Any) -> bool:
    if shard.role != ShardRole.FACT:
        return False
    campaign = shard.campaign
    fact = access_fact(campaign, shard.pk)
    if changes.keys() != {"text"} or fact.value != shard.text:
        raise Conflict("This is a fact about an entity. Change it on that entity's page.")
    if fact.kind == FactKind.NAME and shard.status == Status.APPROVED:
        update_entity(campaign, fact.entity_id, user=user, name=changes["text"])
    else:
        edit_fact(fact, user=user, value=changes["text"])
        reword(campaign, facts_touching(campaign, [fact.entity_id]))
    return True
