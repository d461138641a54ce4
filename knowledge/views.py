from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.pages import Visit, member_page
from knowledge.directory import access_entity


@member_page
def campaign_home(request: HttpRequest, visit: Visit) -> HttpResponse:
    return redirect("library" if visit.is_gm else "search", visit.campaign.pk)


@member_page
def entity(request: HttpRequest, visit: Visit, entity_id: int) -> HttpResponse:
    known = access_entity(visit.viewpoint, entity_id)
    return redirect("shard", visit.campaign.pk, known.shard_ids[0])
