"""The "View as" control: whose eyes the reading pages are seen through, and as of when."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve

from campaigns.limits import parse_id
from campaigns.models import Session, Source, SourceKind
from campaigns.moments import scene_of, session_of
from campaigns.pages import Visit, gm_page, go_to
from knowledge.reveals.audience import characters_of

# Pages that exist for every viewpoint. Any other may be one that it has never heard of.
_ALWAYS_THERE = {"search", "ask", "wiki", "timeline", "graph", "story"}


@gm_page
def view_as(request: HttpRequest, visit: Visit) -> HttpResponse:
    if request.method == "POST":
        unit, _, number = request.POST.get("when", "").partition("-")
        when = [parse_id(number) if unit == each else None for each in ("session", "scene")]
        viewpoint = visit.access.viewpoint(request.POST.get("who"), *when)
        request.session[visit.view_as_key] = [viewpoint.key, *when]
        return go_to(request, *_page_to_return_to(request, visit, viewpoint.is_gm and not unit))
    chosen = Visit(request, visit.access, reading=True).viewpoint
    scenes = Source.objects.of(visit.campaign).filter(kind=SourceKind.SCENE)
    context = {
        "chosen": chosen,
        "chosen_session": session_of(chosen.moment),
        "chosen_scene": scene_of(chosen.moment),
        "characters": characters_of(visit.campaign),
        "sessions": Session.objects.of(visit.campaign).reverse(),
        "scenes": scenes.order_by("-position").values("position", "session__number"),
    }
    return render(request, "reveals/_view_as.html", context)


def _page_to_return_to(request: HttpRequest, visit: Visit, sees_all: bool) -> tuple[object, ...]:
    here = urlsplit(request.headers.get("HX-Current-URL", ""))
    try:
        if resolve(here.path).url_name in _ALWAYS_THERE or sees_all:
            return (here._replace(scheme="", netloc="").geturl(),)
    except Resolver404:
        pass
    return "wiki", visit.campaign.pk
