"""A campaign's home page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.current_session import next_session
from campaigns.drafts import drafts_by
from campaigns.models import Campaign, SourceKind
from campaigns.pages import Visit, member_page
from campaigns.sources import written_sources
from knowledge.desk.reading import sees_the_desk
from knowledge.desk.shelves import excerpt_of, with_openings
from knowledge.desk.writing import url_of_draft
from knowledge.state.assessment import assess
from knowledge.state.scoring import STATES
from shards.piles import piles_of


@member_page
def campaign_home(request: HttpRequest, visit: Visit) -> HttpResponse:
    campaign = visit.campaign
    if not sees_the_desk(visit.viewpoint):
        return redirect("wiki", campaign.pk)
    drafts = drafts_by(campaign, visit.user).filter(address="").defer("text")[:3]
    context = {
        "assessment": assess(campaign),
        "states": STATES,
        "piles": piles_of([campaign]),
        "drafts": [(draft, url_of_draft(draft)) for draft in drafts],
        "recent": written_sources(campaign).defer("text").order_by("-updated_at")[:5],
    }
    return render(request, "state/home.html", context | _next_session(campaign))


def _next_session(campaign: Campaign) -> dict[str, Any]:
    coming, texts = next_session(campaign), written_sources(campaign).exclude(text="")
    setups = texts.filter(kind=SourceKind.SESSION_SETUP, session__number=coming.number)
    setup = with_openings(setups).order_by("id").first()
    opening = excerpt_of(setup.opening) if setup else ""
    return vars(coming) | {"has_setup": setup is not None, "opening": opening}
