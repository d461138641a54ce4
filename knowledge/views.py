from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.pages import Visit, member_page
from knowledge.directory import access_entity


@member_page
def entity(request: HttpRequest, visit: Visit, entity_id: int) -> HttpResponse:
    known = access_entity(visit.viewpoint, entity_id)
    return redirect("shard", visit.campaign.pk, known.shard_ids[0])
