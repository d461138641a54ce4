"""The form that corrects a shard, on its own page and in the review panel."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaigns.errors import BadInput, Conflict
from campaigns.models import Campaign
from campaigns.pages import UserRequest, Visit, gm_page
from campaigns.saving.attempts import accept, may_save
from campaigns.saving.edits import Saved, edits
from knowledge.editing.actions import edit_shard
from shards import review
from shards.staging import access_shard
from shards.store import ENTITY_TYPES
from shards.views.overlay import PanelView, panel, panel_after
from shards.views.shard import page_context


def saved_shard(campaign: Campaign, shard_id: int) -> Saved:
    shard = access_shard(campaign, shard_id)
    values = {"title": shard.title, "text": shard.text, "entity_type": shard.content.entity_type}
    return Saved(values, labels={"entity_type": "Type"})


@gm_page
@edits(saved_shard)
def edit(request: HttpRequest, visit: Visit, shard_id: int) -> HttpResponse:
    shard = access_shard(visit.campaign, shard_id)
    context = page_context(visit, shard) | {"editing": True, "entity_types": ENTITY_TYPES}
    if request.method == "POST":
        changes = {field: request.POST.get(field) for field in ("title", "text", "entity_type")}
        try:
            if may_save(request):
                return redirect(edit_shard(visit.campaign, shard_id, gm=visit.user, **changes))
        except (BadInput, Conflict) as refusal:
            context["refusal"] = refusal
        for field, typed in changes.items():
            if typed is not None:
                setattr(shard.content, field, typed)
    return render(request, "shards/shard.html", context)


@gm_page
@require_POST
@edits(saved_shard)
def edit_in_review(request: UserRequest, visit: Visit, shard_id: int) -> HttpResponse:
    changes = {field: request.POST.get(field) for field in ("title", "text", "entity_type")}
    edit_shard(visit.campaign, shard_id, gm=visit.user, **changes)
    accept(request)
    view = PanelView.of(request)
    if request.POST.get("then") != "approve":
        return panel(request, view, "Saved.")
    outcome = review.approve_shards(visit.campaign, [shard_id], gm=visit.user)
    return panel_after(request, view, visit.campaign, "Approved", outcome)
