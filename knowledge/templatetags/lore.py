"""Tags that show canon as the page's viewpoint knows it."""

from collections.abc import Iterable

from django import template
from django.utils.safestring import SafeString

from campaigns.markdown import render_markdown
from campaigns.pages import Visit
from campaigns.placeholders import without_placeholders
from knowledge.directory import Directory, directory_of
from knowledge.linking import SourceLinker
from knowledge.reveals.audience import dataset_labels
from shards.models import Shard
from shards.presenting import datasets_knowing

register = template.Library()


def _directory(visit: Visit) -> Directory:
    """Looked up once for a request, however many texts it shows."""
    if "directory" not in visit.memo:
        visit.memo["directory"] = directory_of(visit.viewpoint)
    return visit.memo["directory"]


def _linker(visit: Visit) -> SourceLinker:
    if "linker" not in visit.memo:
        visit.memo["linker"] = SourceLinker(visit.viewpoint, _directory(visit))
    return visit.memo["linker"]


@register.simple_tag(takes_context=True)
def lore(context: template.Context, text: str) -> SafeString:
    """Markdown, with names linked. Put it inside an element of class `prose`."""
    visit = context.get("visit")
    if visit and not visit.viewpoint.is_gm:
        text = without_placeholders(text)
    return render_markdown(text, _linker(visit) if visit else None)


@register.simple_tag(takes_context=True)
def load_who_knows(context: template.Context, shards: Iterable[Shard]) -> str:
    """Fetch at once what `who_knows` will need for a list of shards."""
    visit, ids = context["visit"], [shard.pk for shard in shards]
    known = datasets_knowing(ids, visit.viewpoint)
    visit.memo.setdefault("datasets", {}).update({pk: known[pk] for pk in ids})
    return ""


@register.inclusion_tag("shards/_who_knows.html", takes_context=True)
def who_knows(context: template.Context, shard: Shard) -> dict[str, object]:
    visit = context["visit"]
    if shard.pk not in visit.memo.get("datasets", ()):
        load_who_knows(context, [shard])
    labels = dataset_labels(visit.memo["datasets"][shard.pk], _directory(visit))
    return {"visit": visit, "shard": shard, "labels": labels}
