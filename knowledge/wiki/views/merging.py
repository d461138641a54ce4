from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from campaigns.limits import parse_id
from campaigns.pages import Visit, gm_page, go_to, page_of
from campaigns.saving.once import creates
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import access_entity, directory_of
from knowledge.merging import keep_apart, merge_entities
from knowledge.wiki.duplicates import likely_duplicates
from knowledge.wiki.forms import MergeForm
from knowledge.wiki.listing import summaries_of
from knowledge.wiki.views.base import submitted, wiki_page


@gm_page
def duplicates(request: HttpRequest, visit: Visit) -> HttpResponse:
    viewpoint = gm_viewpoint(visit.campaign)
    page = page_of(request, likely_duplicates(viewpoint), 30)
    summaries = summaries_of(viewpoint, [k for pair in page for k in (pair.first, pair.second)])
    rows = [(pair, [(k, summaries[k.id]) for k in (pair.first, pair.second)]) for pair in page]
    return wiki_page(request, visit, "duplicates", page=page, rows=rows)


@gm_page
@require_POST
def distinguish(request: HttpRequest, visit: Visit, entity_id: int) -> HttpResponse:
    keep_apart(visit.campaign, entity_id, request.POST.get("other"))
    return go_to(request, "duplicates", visit.campaign.pk)


@gm_page
@creates
def merge(request: HttpRequest, visit: Visit, entity_id: int) -> HttpResponse:
    viewpoint = gm_viewpoint(visit.campaign)
    known, directory = access_entity(viewpoint, entity_id), directory_of(viewpoint)
    form = MergeForm(request.POST or None)

    def save(data: dict[str, Any]) -> None:
        other = form.picked(directory)
        merged, kept = (other, known) if data["keep_this_name"] else (known, other)
        merge_entities(visit.campaign, merged.id, kept.id, user=visit.user, reveal=data["reveal"])
        news = 'Merged {} into <a href="{}">{}</a>. You can undo it there, under Names.'
        messages.success(request, format_html(news, merged, kept.get_absolute_url(), kept))

    if submitted(form, save):
        # Whoever came from the list of duplicates goes on with it.
        if "with" in request.GET and likely_duplicates(gm_viewpoint(visit.campaign)):
            return go_to(request, "duplicates", visit.campaign.pk)
        return go_to(request, known)
    other = directory.get(parse_id(request.GET.get("with")))
    return wiki_page(request, visit, "_merge_dialog", form=form, entity=known, other=other)
