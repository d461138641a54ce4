"""Actions on numbered sessions. Their setup, play and wrap-up are sources."""

import datetime

from campaigns import signals
from campaigns.canon_lock import changing_canon
from campaigns.current_session import current_session_number as current_session_number
from campaigns.current_session import next_session_number as next_session_number
from campaigns.errors import NotFound
from campaigns.limits import SESSION_NUMBER, checked_line
from campaigns.models import Campaign, Session
from campaigns.sources import latest_session_number, session_numbered


def access_session(campaign: Campaign, number: int) -> Session:
    sessions = Session.objects.of(campaign).filter(number=min(number, SESSION_NUMBER + 1))
    if (session := sessions.first()) is None:
        raise NotFound("There is no such session in this campaign.")
    return session


def add_session(campaign: Campaign) -> Session:
    with changing_canon(campaign):
        return session_numbered(campaign, (latest_session_number(campaign) or 0) + 1)


def describe_session(
    session: Session, *, title: str, date: datetime.date | None, world_date: str
) -> Session:
    session.title = title.strip() and checked_line(title, what="The title")
    session.world_date = world_date.strip() and checked_line(world_date, what="The world date")
    session.date = date
    with changing_canon(session.campaign):
        stored = Session.objects.of(session.campaign).filter(pk=session.pk)
        former = stored.values("date", "world_date").first()
        session.save(update_fields=["title", "date", "world_date"])
        if former and former != {"date": session.date, "world_date": session.world_date}:
            signals.session_redated.send(Session, session=session, **former)
    return session


def leave_off_at(session: Session, step: str) -> None:
    """The step of its ending to come back to. An empty one means that the GM has finished."""
    Session.objects.of(session.campaign).filter(pk=session.pk).update(ending_step=step)
