"""A log entry's dates follow its session's, unless the GM gave the entry others."""

import datetime

from django.db.models import QuerySet

from campaigns.models import Session, Source
from campaigns.moments import moment_at
from campaigns.viewpoints import gm_viewpoint
from knowledge.facts import facts_for_review, reword
from knowledge.models import Fact, FactKind
from shards.models import Evidence, Placement
from shards.placements import reveal_shards
from shards.store import update_shards


def redate_log_entries(session: Session, date: datetime.date | None, world_date: str) -> None:
    """`date` and `world_date` are the session's as they were."""
    _redate(_entries_of(session), session, date, world_date)


def move_log_entries(source: Source, former: Session | None) -> None:
    """Those that were read from a source go with it to another session, and so do their reveals."""
    campaign, gm = source.campaign, gm_viewpoint(source.campaign)
    if not (former and source.session):
        return
    read_from = Evidence.objects.canon(gm, history=True).filter(passage__source=source)
    entries = _entries_of(former).filter(pk__in=read_from.values("shard"))
    moments = dict(entries.values_list("pk", "shard__moment"))
    update_shards(campaign, list(moments), moment=source.moment)
    moved = facts_for_review(campaign).filter(pk__in=moments)
    _redate(moved, source.session, former.date, former.world_date)
    placed = Placement.objects.canon(gm, history=True).filter(shard__any=[*moments], innate=False)
    for it in placed:
        if it.moment is not None and it.moment == moments[it.shard_id]:
            reveal_shards(campaign, [it.shard_id], [it.dataset_id], moment=source.moment)


def _entries_of(session: Session) -> QuerySet[Fact]:
    moments = moment_at(session.number, 0), moment_at(session.number)
    return facts_for_review(session.campaign).filter(
        kind=FactKind.LOG_ENTRY, shard__moment__range=moments
    )


def _redate(
    entries: QuerySet[Fact], session: Session, date: datetime.date | None, world_date: str
) -> None:
    entries.filter(date=date).update(date=session.date)
    entries.filter(world_date=world_date).update(world_date=session.world_date)
    reword(session.campaign, entries)
