"""A source's earlier versions."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.limits import parse_id
from campaigns.pages import Visit, gm_page, page_of
from campaigns.sources import access_revision, access_source, revisions_of
from knowledge.desk.reading import SourceLinker, previewed
from shards.sources import restore_revision


@gm_page
def history(request: HttpRequest, visit: Visit, source_id: int) -> HttpResponse:
    source = access_source(visit.campaign, source_id)
    revisions = revisions_of(source)
    asked = request.GET.get("version")
    chosen = access_revision(source, parse_id(asked)) if asked else revisions.first()
    if request.method == "POST" and chosen:
        based_on = parse_id(request.POST.get("based_on"))
        restore_revision(source, chosen.version, user=visit.user, based_on=based_on)
        messages.success(request, "Restored. The text that it replaced is in the history.")
        return redirect(source)
    listed = revisions.select_related("user").defer("text")
    context: dict[str, Any] = {
        "source": source,
        "chosen": chosen,
        "page": page_of(request, listed, 25),
    }
    if chosen:
        earlier = revisions.filter(version__lt=chosen.version).first()
        context["earlier"] = earlier
        context["stretches"] = previewed(chosen.text, SourceLinker(visit.viewpoint))
    return render(request, "desk/history.html", context)
