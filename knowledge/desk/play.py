"""A session's play log, as the fragment that `desk/_play.html` keeps up to date."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.pages import Visit, gm_page
from campaigns.saving.attempts import accept, may_save
from campaigns.saving.once import creates
from campaigns.sources import play_log_of
from campaigns.viewpoints import gm_viewpoint
from knowledge.desk.reading import SourceLinker, previewed
from shards.sources import append_to_play

SHOWN_CHARACTERS = 6_000


@gm_page
@creates
def play_log(request: HttpRequest, visit: Visit, number: int) -> HttpResponse:
    """The end of the log, or 204 when the page already shows this version."""
    if may_save(request):
        append_to_play(visit.campaign, number, request.POST.get("line", ""), user=visit.user)
        accept(request)
    log = play_log_of(visit.campaign, number)
    shown = f"{log.pk}-{log.version}" if log else "none"
    if request.GET.get("shown") == shown:
        return HttpResponse(status=204)
    text = log.text if log else ""
    start = max(text.rfind("\n", 0, max(len(text) - SHOWN_CHARACTERS, 0)), 0)
    stretches = previewed(text[start:], SourceLinker(gm_viewpoint(visit.campaign)))
    context = {"log": log, "shown": shown, "stretches": stretches, "has_earlier": start > 0}
    return render(request, "desk/_play_lines.html", context)
