"""Revealing one shard or source in a dialog, and many on a page with a preview."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.errors import BadInput
from campaigns.forms import session_field, session_in
from campaigns.limits import parse_id, parse_ids
from campaigns.moments import end_of, session_of
from campaigns.pages import Visit, gm_page, page_of, with_toast
from knowledge.directory import directory_of
from knowledge.reveals.audience import characters_of, dataset_labels
from knowledge.reveals.offers import names_offered, telltale_links
from knowledge.reveals.selection import Selection, matching, of_source, revealable_sources
from knowledge.reveals.starting_points import starting_points
from prose.plain import plain_text
from shards.models import Placement, Shard, ShardRole, SourcePlacement
from shards.staging import access_shard


def _reveal(request: HttpRequest, visit: Visit, selection: Selection) -> str:
    """Do what the form says, and say what was done."""
    if "conceal" in request.POST:
        dataset = request.POST["conceal"]
        selection.conceal([dataset] if dataset else None)
        return "Taken back." if dataset else "It is your secret again."
    datasets = [key for key in request.POST.getlist("to") if key]
    moment = end_of(session_in(request.POST.get("session")))
    names, with_facts = parse_ids(request.POST.getlist("names")), "facts" in request.POST
    selection.reveal(datasets, moment=moment, names=names, with_facts=with_facts)
    return f"Now known to: {', '.join(dataset_labels(datasets, directory_of(visit.viewpoint)))}."


def _dialog(
    request: HttpRequest, visit: Visit, selection: Selection, placements: Any, **context: Any
) -> HttpResponse:
    directory = directory_of(visit.viewpoint)
    knowers = [
        {
            "key": placed.dataset.key,
            "label": dataset_labels([placed.dataset.key], directory)[0],
            "session": session_of(placed.moment),
        }
        for placed in placements.select_related("dataset").order_by("dataset_id")
    ]
    prose = selection.shards().exclude(role=ShardRole.FACT, content__title=F("content__text"))
    texts = prose.values_list("content__text", flat=True)
    learner = directory.get(parse_id(request.GET.get("for")))
    context |= {
        "knowers": knowers,
        "learner": learner,
        "facts": selection.facts(),
        "characters": characters_of(visit.campaign),
        "offers": names_offered(
            visit.campaign,
            [*texts, *selection.subjects()],
            unless_known_to=[str(learner.id) if learner else "main"],
        ),
        "links": telltale_links(texts),
        "secrets": selection.secrets_left_out(),
    }
    return render(request, "reveals/_dialog.html", context)


def _changed(message: str) -> HttpResponse:
    return with_toast(HttpResponse(), message, revealed=True)


@gm_page
def reveal_shard(request: HttpRequest, visit: Visit, shard_id: int) -> HttpResponse:
    shard = access_shard(visit.campaign, shard_id)
    selection = Selection(visit.campaign, shard_ids=[shard.pk])
    if request.method == "POST":
        return _changed(_reveal(request, visit, selection))
    placements = Placement.objects.canon(visit.viewpoint, history=True)
    told = placements.filter(shard=shard, innate=False)
    return _dialog(request, visit, selection, told, shard=shard, excerpt=plain_text(shard.text))


@gm_page
def reveal_source(request: HttpRequest, visit: Visit, source_id: int) -> HttpResponse:
    selection = of_source(visit.campaign, source_id)
    if request.method == "POST":
        return _changed(_reveal(request, visit, selection))
    placements = SourcePlacement.objects.of(visit.campaign).filter(source=source_id)
    return _dialog(request, visit, selection, placements, source=selection.sources[0])


@gm_page
def who_knows_now(request: HttpRequest, visit: Visit) -> HttpResponse:
    """The page's marks anew: one reveal can change others, such as the names that it uses."""
    shards = Shard.objects.canon(visit.viewpoint, history=True)
    context = {
        "shards": list(shards.filter(id__any=parse_ids(request.POST.getlist("shard")))),
        "sources": revealable_sources(visit.campaign).filter(
            id__any=parse_ids(request.POST.getlist("source"))
        ),
    }
    return render(request, "reveals/_marks.html", context)


class CriteriaForm(forms.Form):
    first_session = session_field("From session")
    last_session = session_field("To session")
    folder = forms.ChoiceField(required=False)
    tag = forms.ChoiceField(required=False)
    heading = forms.CharField(label="Under the heading", required=False, max_length=300)
    with_setups = forms.BooleanField(
        label="Include session setups, which hold plans", required=False
    )

    def __init__(self, visit: Visit, data: Any) -> None:
        super().__init__(data)
        rows = list(revealable_sources(visit.campaign).values_list("folder", "tags"))
        paths = {"folder": {f for f, _ in rows}, "tag": {tag for _, tags in rows for tag in tags}}
        for name, values in paths.items():
            parts = [value.split("/") for value in values if value]
            nested = sorted({"/".join(p[: end + 1]) for p in parts for end in range(len(p))})
            self.fields[name].choices = [("", f"Any {name}"), *((v, v) for v in nested)]  # type: ignore[attr-defined]
            if not nested:
                del self.fields[name]


@gm_page
def reveal_in_bulk(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = CriteriaForm(visit, request.GET or None)
    context: dict[str, Any] = {"form": form}
    try:
        if form.is_valid():
            selection = matching(visit.campaign, **form.cleaned_data)
            if request.method == "POST":
                messages.success(request, _reveal(request, visit, selection))
                return redirect(request.get_full_path())
            context |= _preview(request, visit, selection)
    except BadInput as refusal:
        if request.method == "POST":
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())
        form.add_error(None, str(refusal))
    if "page" not in context:
        context["starts"] = starting_points(visit.campaign)
    return render(request, "reveals/bulk.html", context)


def _preview(request: HttpRequest, visit: Visit, selection: Selection) -> dict[str, Any]:
    shards = selection.shards()
    texts = shards.values_list("content__text", flat=True)
    return {
        "page": page_of(request, shards, 25),
        "facts": selection.facts(),
        "secrets": selection.secrets_left_out(),
        "offers": names_offered(
            visit.campaign, [*texts, *selection.subjects()], unless_known_to=["main"]
        ),
        "links": telltale_links(texts),
        "characters": characters_of(visit.campaign),
    }
