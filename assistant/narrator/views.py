from dataclasses import replace
from itertools import cycle

from django.db import transaction
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from assistant.answers.retrieval import retrieve
from assistant.narrator.characters import replies
from assistant.narrator.knowing import knowledge_of
from assistant.narrator.narrating import narrate_again, narrate_next_scene
from campaigns.moments import scene_of, session_of
from campaigns.pages import Visit, gm_page, go_to, page_of, stream_renders
from campaigns.saving.once import creates
from campaigns.usage.settings import chat_config
from campaigns.viewpoints import character_viewpoint, gm_viewpoint
from knowledge.directory import access_entity
from knowledge.scenes.finding import access_scene
from knowledge.scenes.form import posted_parts

KNOWN_A_PAGE = 20


@require_POST
@gm_page
@creates
@transaction.atomic
def narrate(request: HttpRequest, visit: Visit) -> HttpResponse:
    """The scene form's text is the prompt."""
    parts = posted_parts(visit, request.POST)
    prompt, parts = parts.narrative or "", replace(parts, narrative=None)
    narrate_next_scene(visit.campaign, prompt, parts, user=visit.user)
    return go_to(request, "run", visit.campaign.pk)


@require_POST
@gm_page
def regenerate(request: HttpRequest, visit: Visit, scene_id: int) -> HttpResponse:
    narrate_again(access_scene(visit.campaign, scene_id), request.POST.get("prompt", ""))
    return go_to(request, "run", visit.campaign.pk)


@require_GET
@gm_page
def talk(request: HttpRequest, visit: Visit, entity_id: int) -> HttpResponse:
    moment = _chosen_moment(visit)
    character = access_entity(gm_viewpoint(visit.campaign), entity_id)
    knowledge = knowledge_of(visit.viewpoint.at(moment), character)
    context = {
        "character": character,
        "knowledge": knowledge,
        "page": page_of(request, knowledge.own, KNOWN_A_PAGE),
        "has_model": chat_config() is not None,
        "as_of": {"session": session_of(moment), "scene": scene_of(moment)} if moment else None,
    }
    return render(request, "narrator/talk.html", context)


@require_POST
@gm_page
def stream_reply(request: HttpRequest, visit: Visit, entity_id: int) -> StreamingHttpResponse:
    """The page sends the earlier turns with the question."""
    character = access_entity(gm_viewpoint(visit.campaign), entity_id)
    viewpoint = character_viewpoint(visit.campaign, character.id).at(_chosen_moment(visit))
    retrieved = retrieve(viewpoint, request.POST.get("q", ""))
    turns = zip(cycle(["user", "assistant"]), request.POST.getlist("turn")[-20:])
    history = [{"role": role, "content": text} for role, text in turns]
    states = (
        {"answer": answer, "character": character, "known": retrieved.passages}
        for answer in replies(retrieved, character.name, history)
    )
    return stream_renders(request, "narrator/_reply.html", states)


def _chosen_moment(visit: Visit) -> int | None:
    """“View as” gives only the moment here: the page is the GM's, and the eyes the character's."""
    return Visit(visit.request, visit.access, reading=True).viewpoint.moment
