"""The campaign in order: what is dated only in the world or the calendar, then each session."""

import datetime
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from django.db.models import Case, Q, TextField, When

from campaigns.models import Session, SourceKind
from campaigns.moments import moment_at, session_of
from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of
from knowledge.models import EntityKind, Fact, FactKind
from knowledge.wiki.entries import Entry, entries_of, load_evidence, readable_facts
from knowledge.wiki.listing import summary
from shards.models import Shard, ShardRole

_ON_THE_TIMELINE = (
    Q(kind=FactKind.LOG_ENTRY)
    | Q(date__isnull=False)
    | ~Q(world_date="")
    | Q(kind=FactKind.FIELD, entity__kind=EntityKind.EVENT, label__iregex="^(date|when|year)$")
    | Q(kind__in=(FactKind.STATUS, FactKind.RELATIONSHIP), shard__moment__isnull=False)
)
GIST_CHARACTERS, GIST_PASSAGES = 300, 4
_COUNTED_BACK = re.compile(r"\b(?:ago|before|BCE?)\b|(?<!\w)[-−]\d", re.I)


class Point(NamedTuple):
    """A fact's place in the order, or with no fact the start of a session."""

    moment: int
    date: datetime.date
    year: float
    fact_id: int = 0

    @property
    def session(self) -> int | None:
        return session_of(self.moment) if self.moment >= 0 else None


@dataclass
class Period:
    number: int | None
    # A session's title and dates are the GM's own.
    session: Session | None = None
    entries: list[Entry] = field(default_factory=list)
    # Stands in for entries, where a session has been written up but nothing is logged.
    gist: str = ""


def timeline_points(viewpoint: Viewpoint) -> list[Point]:
    facts = Fact.objects.canon(viewpoint).filter(_ON_THE_TIMELINE)
    world_date = Case(
        When(kind=FactKind.FIELD, then="value"), default="world_date", output_field=TextField()
    )
    rows = facts.values_list("shard__moment", "date", world_date, "pk")
    points = [
        Point(-1, date or datetime.date.min, _year_in(when), pk)
        if moment is None
        else Point(moment, date or datetime.date.max, 0, pk)
        for moment, date, when, pk in rows
    ]
    points += [
        Point(moment_at(number, 0), datetime.date.min, -math.inf) for number in _sessions(viewpoint)
    ]
    return sorted(points)


def periods_of(viewpoint: Viewpoint, points: Iterable[Point]) -> list[Period]:
    points = list(points)
    facts = readable_facts(viewpoint).filter(pk__any=[point.fact_id for point in points])
    entries = entries_of(facts.order_by("pk"), directory_of(viewpoint))
    load_evidence(viewpoint, entries)
    by_id, sessions = {entry.fact.pk: entry for entry in entries}, _sessions(viewpoint)
    periods = [
        Period(
            number,
            None if number is None else sessions.get(number),
            [by_id[point.fact_id] for point in group if point.fact_id in by_id],
        )
        for number, group in groupby(points, key=lambda point: point.session)
    ]
    unlogged = {it.session.pk: it for it in periods if it.session and not it.entries}
    for session_id, gist in _gists(viewpoint, list(unlogged)).items():
        unlogged[session_id].gist = gist
    return periods


def _gists(viewpoint: Viewpoint, session_ids: list[int]) -> dict[int, str]:
    """How each session's wrap-up begins, or else its play."""
    passages = Shard.objects.canon(viewpoint).filter(
        source__session__in=session_ids,
        source__kind__in=(SourceKind.SESSION_WRAP_UP, SourceKind.SESSION_PLAY),
        role=ShardRole.PASSAGE,
        position__lt=GIST_PASSAGES,
        secret=False,
    )
    wrap_ups_first = Case(When(source__kind=SourceKind.SESSION_WRAP_UP, then=0), default=1)
    rows = passages.order_by(wrap_ups_first, "source_id", "position")
    gists: dict[int, str] = {}
    for session_id, text in rows.values_list("source__session", "content__text"):
        gists[session_id] = gists.get(session_id) or summary(text, GIST_CHARACTERS)
    return gists


def _year_in(world_date: str) -> float:
    """A world's calendar is free text, so its largest number is taken for the year."""
    numbers = [int(number) for number in re.findall(r"\d{1,9}", world_date)]
    if not numbers:
        return math.inf
    return -max(numbers) if _COUNTED_BACK.search(world_date) else max(numbers)


def _sessions(viewpoint: Viewpoint) -> dict[int, Session]:
    if not viewpoint.is_gm:
        return {}
    sessions = Session.objects.of(viewpoint.campaign)
    if viewpoint.moment is not None:
        sessions = sessions.filter(number__lte=session_of(viewpoint.moment))
    return {session.number: session for session in sessions}
