"""One shard: where a search result or a citation leads."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.errors import BadInput, Conflict
from campaigns.models import Campaign
from campaigns.pages import Visit, gm_page, member_page
from campaigns.saving.attempts import may_save
from campaigns.saving.edits import Saved, edits
from shards.editing import edit_shard
from shards.evidence import evidence_for
from shards.models import Shard, ShardRole
from shards.rates import decisions_on
from shards.staging import access_shard, shard_as_seen
from shards.store import ENTITY_TYPES


def _source_url(shard: Shard) -> str:
    return f"{shard.source.get_absolute_url()}#passage-{shard.pk}" if shard.source else ""


def _context(visit: Visit, shard: Shard) -> dict[str, Any]:
    viewpoint = visit.viewpoint
    context: dict[str, Any] = {
        "shard": shard,
        "evidence": evidence_for(viewpoint, [shard.pk]).get(shard.pk),
    }
    if shard.role == ShardRole.PASSAGE:
        beside = Shard.objects.canon(viewpoint).filter(source=shard.source, role=shard.role)
        context["before"] = beside.filter(position__lt=shard.position).order_by("position").last()
        context["after"] = beside.filter(position__gt=shard.position).order_by("position").first()
    if viewpoint.is_gm:
        context["decisions"] = decisions_on(visit.campaign, [shard.pk])
        context["source_url"] = _source_url(shard)
    return context


@member_page
def shard_page(request: HttpRequest, visit: Visit, shard_id: int) -> HttpResponse:
    shard = shard_as_seen(visit.viewpoint, shard_id)
    return render(request, "shards/shard.html", _context(visit, shard))


def saved_shard(campaign: Campaign, shard_id: int) -> Saved:
    shard = access_shard(campaign, shard_id)
    values = {"title": shard.title, "text": shard.text, "entity_type": shard.content.entity_type}
    return Saved(values, labels={"entity_type": "Type"})


@gm_page
@edits(saved_shard)
def edit(request: HttpRequest, visit: Visit, shard_id: int) -> HttpResponse:
    shard = access_shard(visit.campaign, shard_id)
    context = _context(visit, shard) | {"editing": True, "entity_types": ENTITY_TYPES}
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
