"""Taking shards out of canon, after a look at what rests on them."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from campaigns.limits import parse_id
from campaigns.pages import Visit, gm_page
from shards.evidence import dependents_of
from shards.models import Shard, Status
from shards.review import restage_shards
from shards.staging import of_resource, shards_for_review


def ask_before_withdrawing(
    request: HttpRequest,
    visit: Visit,
    shards: QuerySet[Shard],
    question: str,
    explanation: str,
    verb: str,
) -> HttpResponse:
    """A dialog for `#modal` that posts back to the address that it came from."""
    ids = dependents_of(visit.campaign, shards.values_list("id", flat=True))
    context = {"question": question, "explanation": explanation, "verb": verb}
    dependents = list(shards_for_review(visit.campaign).filter(id__any=ids))
    return render(request, "shards/_withdrawal.html", context | {"dependents": dependents})


@gm_page
def restage(request: HttpRequest, visit: Visit) -> HttpResponse:
    shards = shards_for_review(visit.campaign)
    if resource_id := parse_id(request.GET.get("resource")):
        shards = shards.filter(of_resource(resource_id), status=Status.APPROVED)
    else:
        shards = shards.filter(pk=parse_id(request.GET.get("shard")))
    if request.method == "POST":
        restage_shards(visit.campaign, shards.values_list("id", flat=True), gm=visit.user)
        return HttpResponseClientRefresh()
    explanation = "Search and answers will not use it until you approve it."
    return ask_before_withdrawing(
        request, visit, shards, "Send back to review?", explanation, "Send back"
    )
