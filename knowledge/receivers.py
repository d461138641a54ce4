import datetime
from typing import Any

from django.dispatch import receiver

from campaigns import signals as campaign_signals
from campaigns.models import Campaign, Session, Source
from knowledge.changes.record import follow_heirs
from knowledge.entities import delete_nameless_entities
from knowledge.relationship_types import add_templates
from knowledge.session_dates import move_log_entries, redate_log_entries
from shards import signals as shard_signals


@receiver(campaign_signals.campaign_created)
def give_templates(campaign: Campaign, **_: Any) -> None:
    add_templates(campaign)


@receiver(campaign_signals.session_redated)
def follow_session_dates(
    session: Session, date: datetime.date | None, world_date: str, **_: Any
) -> None:
    redate_log_entries(session, date, world_date)


@receiver(campaign_signals.source_moved)
def follow_source_to_session(source: Source, former: Session | None, **_: Any) -> None:
    move_log_entries(source, former)


@receiver(campaign_signals.source_shards_deleted)
def delete_entities_of_source(source: Source, **_: Any) -> None:
    delete_nameless_entities(source.campaign)


@receiver(shard_signals.shards_succeeded)
def keep_changes_with_their_passages(campaign: Campaign, heirs: dict[int, int], **_: Any) -> None:
    follow_heirs(campaign, heirs)
