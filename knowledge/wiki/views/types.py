"""The settings page for relationship types."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.errors import BadInput
from campaigns.models import Campaign
from campaigns.pages import Visit, gm_page, go_to
from campaigns.saving.attempts import may_save
from campaigns.saving.edits import Saved, edits
from campaigns.saving.once import creates
from knowledge.models import RelationshipType
from knowledge.relationship_types import access_type, stored_uses, use_counts
from knowledge.relationships import delete_type, merge_type, revise_type
from knowledge.wiki.forms import TypeForm
from knowledge.wiki.views.base import submitted


def _types(campaign: Campaign) -> list[RelationshipType]:
    return list(RelationshipType.objects.of(campaign).order_by("template", "name"))


@gm_page
def index(request: HttpRequest, visit: Visit) -> HttpResponse:
    counts = use_counts(visit.campaign)
    rows = [(type_, counts.get(type_.pk, 0)) for type_ in _types(visit.campaign)]
    return render(request, "wiki/types.html", {"rows": rows})


def _saved_type(campaign: Campaign, type_id: int | None = None) -> Saved | None:
    if type_id is None:
        return None
    type_ = access_type(campaign, type_id)
    return Saved({field: getattr(type_, field) for field in TypeForm.base_fields})


@gm_page
@creates
@edits(_saved_type)
def edit(request: HttpRequest, visit: Visit, type_id: int | None = None) -> HttpResponse:
    campaign = visit.campaign
    type_ = access_type(campaign, type_id) if type_id else RelationshipType(campaign=campaign)
    initial = {field: getattr(type_, field) for field in TypeForm.base_fields}
    form = TypeForm(request.POST or None, initial=initial)

    def save(data: dict[str, Any]) -> None:
        revise_type(type_, **data)
        messages.success(request, f"Saved {type_.name}.")

    if may_save(request) and submitted(form, save):
        return go_to(request, "relationship-types", campaign.pk)
    return render(request, "wiki/_type_dialog.html", {"form": form, "name": initial["name"]})


@gm_page
def delete(request: HttpRequest, visit: Visit, type_id: int) -> HttpResponse:
    campaign = visit.campaign
    type_ = access_type(campaign, type_id)
    if request.method != "POST":
        others = [other for other in _types(campaign) if other != type_]
        context = {"type": type_, "others": others, "uses": stored_uses(type_)}
        return render(request, "wiki/_type_deletion.html", context)
    if request.POST.get("uses") == "move":
        into_id, _, turned = request.POST.get("into", "").partition("-")
        if not into_id:
            raise BadInput("Choose the type to move the relationships to.")
        into = access_type(campaign, into_id)
        moved = merge_type(type_, into, reverse=bool(turned), user=visit.user)
        messages.success(request, f"Deleted {type_.name}, and moved {moved:,} to {into.name}.")
    else:
        delete_type(type_, with_uses=request.POST.get("uses") == "delete", user=visit.user)
        messages.success(request, f"Deleted {type_.name}.")
    return go_to(request, "relationship-types", campaign.pk)
