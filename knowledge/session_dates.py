"""A log entry's dates follow its session's, unless the GM gave the entry others."""

import datetime

from campaigns.models import Session
from campaigns.moments import moment_at
from knowledge.facts import facts_for_review, reword
from knowledge.models import FactKind


def redate_log_entries(session: Session, date: datetime.date | None, world_date: str) -> None:
    """`date` and `world_date` are the session's as they were."""
    moments = moment_at(session.number, 0), moment_at(session.number)
    entries = facts_for_review(session.campaign).filter(
        kind=FactKind.LOG_ENTRY, shard__moment__range=moments
    )
    entries.filter(date=date).update(date=session.date)
    entries.filter(world_date=world_date).update(world_date=session.world_date)
    reword(session.campaign, entries)
