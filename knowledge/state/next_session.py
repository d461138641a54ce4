"""Which session the GM is preparing for, or playing."""

from dataclasses import dataclass

from django.db.models import Max, Q

from campaigns.models import Campaign, Session, SourceKind
from campaigns.sources import written_sources


@dataclass(frozen=True)
class NextSession:
    number: int
    session: Session | None
    under_way: bool
    last_number: int | None


def next_session(campaign: Campaign) -> NextSession:
    """The session under way, or else the first after the last that is over."""
    sessions, texts = Session.objects.of(campaign), written_sources(campaign).exclude(text="")
    played = Q(kind=SourceKind.SESSION_PLAY)
    told = Q(kind=SourceKind.SESSION_WRAP_UP) | played & Q(parent__isnull=False)
    latest = texts.aggregate(
        told=Max("session__number", filter=told, default=-1),
        played=Max("session__number", filter=played, default=-1),
    )
    ended = sessions.exclude(ended_at=None).aggregate(last=Max("number", default=-1))["last"]
    over = max(latest["told"], ended)
    session = sessions.filter(number__gte=max(over + 1, latest["played"])).first()
    number = session.number if session else max(over, 0) + 1
    return NextSession(number, session, number == latest["played"], over if over >= 0 else None)
