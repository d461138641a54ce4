from typing import Any

from django import template

from knowledge.changes.history import versions_about, versions_of
from knowledge.directory import Known
from shards.models import Shard

register = template.Library()


@register.inclusion_tag("changes/_history.html", takes_context=True)
def how_it_changed(context: template.Context, subject: Known | Shard) -> dict[str, Any]:
    visit = context["visit"]
    if isinstance(subject, Known):
        lineages = versions_about(visit.viewpoint, subject)
    else:
        lineages = versions_of(visit.viewpoint, subject)
    shards = [shard for versions in lineages for shard in versions]
    return {"visit": visit, "lineages": lineages, "shards": shards}
