"""The GM's screen at the table."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from campaigns.errors import NotFound
from campaigns.forms import session_in
from campaigns.jobs.lanes import Lane
from campaigns.models import Campaign, Job, Session, SourceKind
from campaigns.pages import Visit, gm_page, go_to
from campaigns.sessions import next_session_number
from campaigns.sources import written_sources
from campaigns.usage.settings import chat_config
from campaigns.viewpoints import gm_viewpoint, party_of
from knowledge.changes.status import statuses_known_to
from knowledge.desk.reading import SourceLinker, laid_out, passages_of, previewed
from knowledge.models import Fact, FactKind, Scene
from knowledge.scenes.cast import names_of, pinned_of, set_in_party, set_pinned
from knowledge.scenes.commit import is_committing
from knowledge.scenes.doubts import staying_back
from knowledge.scenes.finding import last_committed, open_scenes, scenes_of, writing_jobs
from knowledge.scenes.form import cast_of, form_context, row_named
from knowledge.scenes.parts import lorebook_of
from prose.plain import plain_text

_AT_A_GLANCE = (FactKind.STATUS, FactKind.DESCRIPTION, FactKind.STATE, FactKind.PRIVATE_STATE)


@dataclass(frozen=True)
class Pinned:
    id: int
    name: str
    in_party: bool
    facts: dict[str, str]


@require_GET
@gm_page
def run(request: HttpRequest, visit: Visit) -> HttpResponse:
    campaign = visit.campaign
    number = session_in(request.GET.get("session"))
    number = next_session_number(campaign) if number is None else number
    latest, viewpoint = scenes_of(campaign).last(), gm_viewpoint(campaign)
    setups = written_sources(campaign).filter(kind=SourceKind.SESSION_SETUP, session__number=number)
    setup = list(passages_of(viewpoint, setups.values_list("pk", flat=True)))
    context = {
        "number": number,
        "session": Session.objects.of(campaign).filter(number=number).first(),
        "next_number": latest.number + 1 if latest else 1,
        "latest": latest,
        "setup_shards": setup,
        "setup": laid_out(setup, SourceLinker(viewpoint)),
        "pinned": _pinned(campaign),
    }
    context |= _scenes_context(visit) | form_context(campaign, None, number)
    return render(request, "scenes/run.html", context)


@require_GET
@gm_page
def scenes_fragment(request: HttpRequest, visit: Visit) -> HttpResponse:
    return render(request, "scenes/_open_scenes.html", _scenes_context(visit))


@require_POST
@gm_page
def change_cast(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Pin someone by name, or unpin them, or move them into the party or out of it."""
    campaign, change = visit.campaign, request.POST.get("change")
    entity_id = request.POST.get("character")
    if entity_id is None:
        row = row_named(campaign, request.POST.get("name", ""))
        if row.is_new:
            raise NotFound(f"No one is called “{row.name}”. Add them to a scene or the wiki first.")
        entity_id = str(row.entity_id)
    if change in ("join", "leave"):
        set_in_party(campaign, entity_id, change == "join")
    set_pinned(campaign, entity_id, change != "unpin")
    context = {"pinned": _pinned(campaign), "no_spoilers": wants_no_spoilers(visit)}
    return render(request, "scenes/_pinned.html", context)


@require_POST
@gm_page
def switch_spoilers(request: HttpRequest, visit: Visit) -> HttpResponse:
    request.session[_spoilers_key(visit)] = "hide" in request.POST
    return go_to(request, "run", visit.campaign.pk)


def scene_card(scene: Scene) -> dict[str, Any]:
    last_job = writing_jobs(scene).last()
    is_writing = bool(last_job and last_job.is_active)
    is_narrating = is_writing and bool(last_job and last_job.lane == Lane.CHAT)
    text = scene.draft if is_narrating else scene.narrative
    cast = cast_of(scene)
    return {
        "scene": scene,
        "cast": cast,
        "present": [row.name for row in cast if row.present],
        "stretches": previewed(text, SourceLinker(gm_viewpoint(scene.campaign))),
        "doubtful": [] if scene.is_committed else staying_back(scene, lorebook_of(scene), cast),
        "job": last_job if last_job and last_job.status != Job.Status.DONE else None,
        "is_writing": is_writing,
        "is_narrating": is_narrating,
        "is_committing": scene.due and is_committing(scene.campaign),
    }


def _scenes_context(visit: Visit) -> dict[str, Any]:
    cards = [scene_card(scene) for scene in open_scenes(visit.campaign)]
    return {
        "cards": cards,
        "is_narrating": any(card["is_narrating"] for card in cards),
        "is_busy": any(card["is_writing"] or card["is_committing"] for card in cards),
        "last_committed": last_committed(visit.campaign),
        "has_model": chat_config() is not None,
        "no_spoilers": wants_no_spoilers(visit),
    }


def _pinned(campaign: Campaign) -> list[Pinned]:
    names, party = names_of(campaign), party_of(campaign)
    ids = [pk for pk in dict.fromkeys([*party, *pinned_of(campaign)]) if pk in names]
    facts = Fact.objects.canon(gm_viewpoint(campaign)).filter(
        entity__any=ids, kind__in=_AT_A_GLANCE
    )
    known: dict[int, dict[str, str]] = defaultdict(dict)
    for entity_id, kind, value in facts.order_by("pk").values_list("entity", "kind", "value"):
        known[entity_id][kind] = plain_text(value)
    for entity_id, status in statuses_known_to(gm_viewpoint(campaign)).items():
        known[entity_id][FactKind.STATUS] = status
    return [Pinned(pk, names[pk].value, pk in party, known[pk]) for pk in ids]


def _spoilers_key(visit: Visit) -> str:
    return f"no-spoilers-{visit.campaign.pk}"


def wants_no_spoilers(visit: Visit) -> bool:
    return bool(visit.request.session.get(_spoilers_key(visit)))
