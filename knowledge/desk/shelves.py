"""The lists of what the GM has written."""

from itertools import dropwhile, takewhile
from typing import Any

from django.core.paginator import Page
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Left, Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.limits import parse_id
from campaigns.models import Campaign, NoteType, Source, SourceKind
from campaigns.pages import Visit, gm_page, page_of
from campaigns.placeholders import without_placeholders
from campaigns.sources import SESSION_KINDS, access_source, move_chapter, written_sources
from knowledge.desk.handouts import IS_HANDOUT
from prose.plain import plain_text
from shards.readers.markdown import split_secrets
from shards.staging import staging_shards

# Each tab's label, what it lists, and what its button starts.
TABS: dict[str, tuple[str, Q, str]] = {
    "": ("All", Q(), "kind=note"),
    "plot_hook": ("Plot hooks", Q(note_type=NoteType.PLOT_HOOK), "note_type=plot_hook"),
    "decision": ("Decisions", Q(note_type=NoteType.DECISION), "note_type=decision"),
    "world_building": (
        "World building",
        Q(note_type=NoteType.WORLD_BUILDING),
        "note_type=world_building",
    ),
    "context": ("Context", Q(kind=SourceKind.CONTEXT), "kind=context"),
    "character_sheet": (
        "Character sheets",
        Q(kind=SourceKind.CHARACTER_SHEET),
        "kind=character_sheet",
    ),
}
_NOTE_KINDS = (SourceKind.NOTE, SourceKind.CONTEXT, SourceKind.CHARACTER_SHEET)


def shelf_url(campaign: Campaign, kind: str) -> str:
    shelves = {SourceKind.OVERVIEW: "overview", SourceKind.CHAPTER: "chapters"}
    shelves |= dict.fromkeys(SESSION_KINDS, "sessions")
    return reverse(shelves.get(SourceKind(kind), "notes"), args=[campaign.pk])


def with_openings(sources: QuerySet[Source]) -> QuerySet[Any]:
    return sources.defer("text").annotate(opening=Left("text", 600))


def excerpt_of(opening: str) -> str:
    """Without secrets, as lists are what a player sees over the GM's shoulder."""
    shown = without_placeholders(split_secrets(opening)[0])
    lines = [line for line in shown.splitlines() if line and line[0] != "|"]
    first_section = takewhile(_is_prose, dropwhile(lambda line: not _is_prose(line), lines))
    return plain_text("\n".join(first_section))


def _is_prose(line: str) -> bool:
    return not line.startswith("#")


def _shelf(request: HttpRequest, visit: Visit, listed: QuerySet[Source]) -> Page[Any]:
    """Each source with an `excerpt`, and the number of its shards that are `waiting`."""
    page = page_of(request, with_openings(listed), 100)
    staged = staging_shards(visit.campaign).filter(source__any=[source.pk for source in page])
    waiting = dict(staged.order_by().values_list("source").annotate(Count("id")))
    for source in page:
        source.excerpt, source.waiting = excerpt_of(source.opening), waiting.get(source.pk)
    return page


@gm_page
def overview(request: HttpRequest, visit: Visit) -> HttpResponse:
    listed = written_sources(visit.campaign).filter(kind=SourceKind.OVERVIEW).order_by("position")
    page = _shelf(request, visit, listed)
    if page.paginator.count == 1:
        return redirect(page[0])
    return render(request, "desk/overview.html", {"page": page})


@gm_page
def chapters(request: HttpRequest, visit: Visit) -> HttpResponse:
    listed = written_sources(visit.campaign).filter(kind=SourceKind.CHAPTER)
    page = _shelf(request, visit, listed.order_by("position", "id"))
    rows = list(enumerate(page, start=page.start_index()))
    return render(request, "desk/chapters.html", {"page": page, "rows": rows})


@gm_page
@require_POST
def move(request: HttpRequest, visit: Visit, source_id: int) -> HttpResponse:
    move_chapter(access_source(visit.campaign, source_id), parse_id(request.POST.get("place")))
    query = f"?page={parse_id(request.POST.get('page')) or 1}"
    return redirect(shelf_url(visit.campaign, SourceKind.CHAPTER) + query)


@gm_page
def notes(request: HttpRequest, visit: Visit) -> HttpResponse:
    every = written_sources(visit.campaign).filter(kind__in=_NOTE_KINDS).exclude(IS_HANDOUT)
    tab, typed = request.GET.get("show", ""), request.GET.get("q", "").strip()
    tab = tab if tab in TABS else ""
    counts = every.aggregate(**{f"n{key}": Count("id", filter=TABS[key][1]) for key in TABS})
    listed = every.filter(TABS[tab][1])
    if typed:
        by_name = Q(title__icontains=typed) | Q(folder__icontains=typed)
        listed = listed.filter(by_name | Q(tags__contains=[typed.removeprefix("#")]))
    context = {
        "page": _shelf(request, visit, listed.order_by("folder", Lower("title"), "id")),
        "tabs": [(key, label, counts[f"n{key}"]) for key, (label, _, _) in TABS.items()],
        "tab": tab,
        "typed": typed,
        "new": TABS[tab][2],
        "noun": tab.replace("_", " ").replace("world building", "note") or "note",
    }
    return render(request, "desk/notes.html", context)
