"""What a viewpoint calls each written page. A title or an alias may be a secret."""

from typing import NamedTuple

from campaigns.models import Source, SourceKind
from campaigns.sources import WRITTEN_KINDS
from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of
from knowledge.models import Fact, FactKind
from prose.addresses import words_of_title
from shards.models import Shard
from shards.versions import AS_WRITTEN

PAGE_KINDS = (*WRITTEN_KINDS, SourceKind.RESOURCE)


class PageNames(NamedTuple):
    # For each source: its page's name, and then its aliases.
    names: dict[int, tuple[str, ...]]
    # For each source that is an entity's note: that entity.
    subjects: dict[int, int]


_cache: ViewpointCache[PageNames] = ViewpointCache(size=12)


def page_names_of(viewpoint: Viewpoint) -> PageNames:
    return _cache.get(viewpoint, lambda: _load(viewpoint))


def _load(viewpoint: Viewpoint) -> PageNames:
    directory = directory_of(viewpoint)
    names = _titles(viewpoint) if viewpoint.is_gm else _openings(viewpoint)
    subjects = {}
    # Only by its true name: to those who know just an alias, the note would unmask it.
    noted = Fact.objects.canon(viewpoint).filter(kind=FactKind.NAME, entity__note__isnull=False)
    for entity_id, source_id in noted.order_by("pk").values_list("entity", "entity__note"):
        if source_id in names and (known := directory.get(entity_id)):
            names[source_id] = tuple(dict.fromkeys((*known.names, *names[source_id])))
            subjects[source_id] = known.id
    return PageNames(names, subjects)


def _titles(gm: Viewpoint) -> dict[int, tuple[str, ...]]:
    sources = Source.objects.of(gm.campaign).filter(kind__in=PAGE_KINDS)
    titles = {}
    for pk, kind, title, aliases in sources.values_list("pk", "kind", "title", "aliases"):
        without_ending = title.rpartition(".")[0] if kind == SourceKind.RESOURCE else ""
        titles[pk] = (without_ending or title, *aliases)
    return titles


def _openings(viewpoint: Viewpoint) -> dict[int, tuple[str, ...]]:
    """A player knows a page by the first passage of it that they may read, as their list does."""
    passages = Shard.objects.canon(viewpoint).filter(AS_WRITTEN, source__kind__in=PAGE_KINDS)
    firsts = passages.order_by("source_id", "position", "id").distinct("source_id")
    opened = Shard.objects.canon(viewpoint, among=list(firsts.values_list("id", flat=True)))
    rows = opened.values_list("source", "content__headings", "content__title")
    return {pk: (words_of_title((headings or [title])[0]),) for pk, headings, title in rows}
