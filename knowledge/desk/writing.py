"""Writing, changing and deleting a source."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns import sources
from campaigns.current_session import session_for_part
from campaigns.drafts import discard_draft, drafts_by, save_draft
from campaigns.errors import BadInput, NotFound, TooLarge
from campaigns.limits import SESSION_NUMBER, checked_choice, parse_id
from campaigns.models import Draft, NoteType, Source, SourceKind
from campaigns.pages import Visit, gm_page, go_to
from knowledge.desk.differences import differences
from knowledge.desk.forms import SourceForm
from knowledge.desk.shelves import shelf_url
from shards.staging import shards_for_review
from shards.views.withdrawal import ask_before_withdrawing


@dataclass
class Subject:
    """What an editor is open on: a source, or the slot of one that is still to be saved."""

    kind: str
    saved: dict[str, Any]
    source: Source | None = None
    slot: str = ""


def _new_subject(request: HttpRequest, visit: Visit) -> Subject:
    given = request.GET
    kind = checked_choice(given.get("kind", "note"), sources.WRITTEN_KINDS, what="A source's kind")
    slot, saved = {"kind": kind}, {"title": "", "text": ""}
    if kind == SourceKind.NOTE and given.get("note_type") in NoteType.values:
        slot["note_type"] = given["note_type"]
    if kind in sources.SESSION_KINDS:
        usual = session_for_part(visit.campaign, kind)
        number = min(parse_id(given.get("session", usual)), SESSION_NUMBER)
        slot["session"], saved["title"] = str(number), sources.part_title(kind, number)
    if kind == SourceKind.OVERVIEW:
        saved["title"] = "Overview"
    return Subject(kind, saved | slot, slot=urlencode(slot))


def _subject(request: HttpRequest, visit: Visit, source_id: int | None) -> Subject:
    if source_id is None:
        return _new_subject(request, visit)
    try:
        source = sources.access_source(visit.campaign, source_id)
    except NotFound as error:
        if request.method != "POST":
            raise
        message = "This source has been deleted. Copy your text from the editor to keep it."
        raise NotFound(message) from error
    saved = {name: getattr(source, name) for name in ("title", "text", "note_type", "standing")}
    saved |= {"session": source.session and source.session.number, "based_on": source.version}
    return Subject(source.kind, saved, source)


def _latest_draft(visit: Visit, subject: Subject) -> Draft | None:
    drafts = drafts_by(visit.campaign, visit.user).filter(source=subject.source, slot=subject.slot)
    return drafts.exclude(title=subject.saved["title"], text=subject.saved["text"]).first()


def _save(visit: Visit, subject: Subject, form: SourceForm) -> Source:
    content = form.content
    if subject.source is None:
        return sources.create_source(visit.campaign, kind=subject.kind, user=visit.user, **content)
    return sources.update_source(
        subject.source,
        user=visit.user,
        based_on=form.cleaned_data["based_on"] or 0,
        undated="session" in content and content["session"] is None,
        **content,
    )


@gm_page
def write(request: HttpRequest, visit: Visit, source_id: int | None = None) -> HttpResponse:
    subject = _subject(request, visit, source_id)
    initial, context, status = dict(subject.saved), dict[str, Any](subject=subject), 200
    if not request.POST and (draft := _latest_draft(visit, subject)):
        initial |= {"title": draft.title, "text": draft.text, "based_on": draft.based_on}
        initial["draft"], context["draft"] = draft.pk, draft
    data = request.POST.copy() or None
    form = SourceForm(data, kind=subject.kind, is_new=source_id is None, initial=initial)
    if data and form.is_valid():
        try:
            saved = _save(visit, subject, form)
        except sources.StaleEdit:
            theirs = sources.access_source(visit.campaign, source_id)
            # Having seen the difference, the GM may save over it.
            data["based_on"], status = str(theirs.version), 409
            context |= {"theirs": theirs, "lines": differences(theirs.text, data.get("text", ""))}
        except (BadInput, TooLarge) as refusal:
            form.add_error(None, str(refusal))
        else:
            discard_draft(visit.campaign, visit.user, parse_id(data.get("draft")))
            session = saved.session if saved.kind in sources.SESSION_KINDS else None
            return redirect(session or saved)
    context |= {"form": form, "kind": SourceKind(subject.kind).label}
    context["back"] = _place_of(visit, subject)
    return render(request, "desk/write.html", context, status=status)


def _place_of(visit: Visit, subject: Subject) -> str:
    if subject.source:
        return subject.source.get_absolute_url()
    return shelf_url(visit.campaign, subject.kind)


@gm_page
@require_POST
def autosave(request: HttpRequest, visit: Visit, source_id: int | None = None) -> JsonResponse:
    subject, given = _subject(request, visit, source_id), request.POST
    draft = save_draft(
        visit.campaign,
        visit.user,
        source=subject.source,
        slot=subject.slot,
        title=given.get("title", ""),
        text=given.get("text", ""),
        based_on=parse_id(given.get("based_on")),
        replaces=parse_id(given.get("draft")),
    )
    stale = subject.source is not None and draft.based_on != subject.source.version
    return JsonResponse({"draft": draft.pk, "stale": stale})


@gm_page
@require_POST
def discard(request: HttpRequest, visit: Visit) -> HttpResponse:
    discard_draft(visit.campaign, visit.user, parse_id(request.POST.get("draft")))
    return HttpResponse(status=204)


def url_of_draft(draft: Draft) -> str:
    if draft.source_id:
        return reverse("source-edit", args=[draft.campaign_id, draft.source_id])
    return f"{reverse('source-new', args=[draft.campaign_id])}?{draft.slot}"


@gm_page
def delete(request: HttpRequest, visit: Visit, source_id: int) -> HttpResponse:
    source = sources.access_source(visit.campaign, source_id)
    if request.method == "POST":
        sources.delete_source(source, user=visit.user)
        return go_to(request, source.session or shelf_url(visit.campaign, source.kind))
    shards = shards_for_review(visit.campaign).filter(source=source)
    explanation = "It leaves canon for good, and its history goes with it."
    return ask_before_withdrawing(
        request, visit, shards, f"Delete “{source.title}”?", explanation, "Delete"
    )
