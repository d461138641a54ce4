"""A campaign's home page."""

from typing import Any

from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.drafts import drafts_by
from campaigns.models import Campaign, Session, SourceKind
from campaigns.pages import Visit, member_page
from campaigns.sources import written_sources
from knowledge.desk.reading import sees_the_desk
from knowledge.desk.shelves import excerpt_of, with_openings
from knowledge.desk.writing import url_of_draft
from knowledge.state.assessment import assess
from knowledge.state.scoring import STATES
from shards.piles import piles_of


def next_session(campaign: Campaign) -> dict[str, Any]:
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
    setups = texts.filter(kind=SourceKind.SESSION_SETUP, session__number=number)
    setup = with_openings(setups).order_by("id").first()
    return {
        "session": session,
        "number": number,
        "under_way": number == latest["played"],
        "has_setup": setup is not None,
        "opening": excerpt_of(setup.opening) if setup else "",
        "last_number": over if over >= 0 else None,
    }


@member_page
def campaign_home(request: HttpRequest, visit: Visit) -> HttpResponse:
    campaign = visit.campaign
    if not sees_the_desk(visit.viewpoint):
        return redirect("wiki", campaign.pk)
    drafts = drafts_by(campaign, visit.user).defer("text")[:3]
    context = {
        "assessment": assess(campaign),
        "states": STATES,
        "piles": piles_of([campaign]),
        "drafts": [(draft, url_of_draft(draft)) for draft in drafts],
        "recent": written_sources(campaign).defer("text").order_by("-updated_at")[:5],
    }
    return render(request, "state/home.html", context | next_session(campaign))
