"""The list of sources and handouts that a viewpoint knows some part of."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.images import image_url_in
from campaigns.models import SourceKind
from campaigns.pages import Visit, member_page, page_of
from campaigns.sources import WRITTEN_KINDS
from knowledge.desk.shelves import excerpt_of
from shards.models import Shard
from shards.versions import AS_WRITTEN


def known_title(first: Shard) -> str:
    """What a source is called by someone who has only its passages: its name may say more."""
    return (first.content.headings or [first.title])[0]


@member_page
def revealed(request: HttpRequest, visit: Visit) -> HttpResponse:
    passages = Shard.objects.canon(visit.viewpoint, history=True).filter(
        AS_WRITTEN, source__kind__in=(*WRITTEN_KINDS, SourceKind.RESOURCE)
    )
    firsts = passages.order_by("-source_id", "position", "id").distinct("source_id")
    page = page_of(request, firsts, 48)
    for first in page:
        first.known_title, first.excerpt = known_title(first), excerpt_of(first.text)
        first.image_url = image_url_in(first.text)
    return render(request, "desk/revealed.html", {"page": page})
