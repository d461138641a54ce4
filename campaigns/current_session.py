"""Where a campaign stands: the session that was played last, and the one to come.

Sessions may be planned far ahead, so the highest number says nothing about either.
"""

from dataclasses import dataclass

from django.db.models import Max, Q

from campaigns.models import Campaign, NoteType, Session, Source, SourceKind, Standing

_WRITTEN = ~Q(text="")
_SCENE = Q(kind=SourceKind.SCENE)
_WRAP_UP = Q(kind=SourceKind.SESSION_WRAP_UP)
_PLAY = Q(kind=SourceKind.SESSION_PLAY)
# What is written, or brought in, only once a session is over.
_ACCOUNT = _WRAP_UP | Q(note_type=NoteType.RECAP) | _PLAY & Q(parent__isnull=False)
_HAPPENED = _PLAY | _WRAP_UP | Q(standing=Standing.HAPPENED) & ~Q(kind=SourceKind.SESSION_SETUP)


@dataclass(frozen=True)
class NextSession:
    number: int
    session: Session | None
    under_way: bool
    last_number: int | None


def current_session_number(campaign: Campaign) -> int | None:
    """The session being played or last played. Before any play, the first that is planned."""
    coming = next_session(campaign)
    if not coming.under_way and coming.last_number is not None:
        return coming.last_number
    return coming.number if coming.session else None


def next_session(campaign: Campaign) -> NextSession:
    """The session to prepare and run: the one under way, or the first after the last one over."""
    sessions = Session.objects.of(campaign)
    latest = Source.objects.of(campaign).aggregate(
        played=_highest(_SCENE | _HAPPENED & _WRITTEN),
        told=_highest(_ACCOUNT & _WRITTEN),
        # A scene's source gets its text at the commit.
        in_a_scene=_highest(_SCENE & ~_WRITTEN),
    )
    ended = sessions.exclude(ended_at=None).aggregate(last=Max("number", default=-1))["last"]
    told = latest["told"] - (latest["told"] == latest["in_a_scene"])
    over = max(told, ended)
    number = max(over + 1, latest["played"])
    if over < 0 and latest["played"] < 0:
        first = sessions.first()
        number = first.number if first else 1
    session = sessions.filter(number=number).first()
    last = sessions.filter(number__lte=over).last()
    return NextSession(number, session, number == latest["played"], last.number if last else None)


def next_session_number(campaign: Campaign) -> int:
    return next_session(campaign).number


def session_for_part(campaign: Campaign, kind: str) -> int:
    """Where a setup, a play log or a wrap-up goes if no session is named."""
    coming, current = next_session(campaign), current_session_number(campaign)
    if kind == SourceKind.SESSION_SETUP or current is None:
        return coming.number
    parts = Source.objects.of(campaign).filter(_WRITTEN, kind=kind, session__number=current)
    # A GM who logs nothing at the table has played the prepared session by the next wrap-up.
    return coming.number if coming.session and parts.exists() else current


def _highest(which: Q) -> Max:
    return Max("session__number", filter=which, default=-1)
