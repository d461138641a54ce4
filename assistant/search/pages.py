"""What a viewpoint calls the page that a passage is on.

None of this is in the index, which all viewpoints share: a title or an alias may be a secret.
"""

from collections import defaultdict
from dataclasses import dataclass

from campaigns.models import Source, SourceKind
from campaigns.sources import WRITTEN_KINDS
from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of
from knowledge.models import Fact, FactKind
from prose.addresses import words_of_title
from shards.models import Shard, ShardRole
from shards.search.terms import WORD, Word, analyse
from shards.versions import AS_WRITTEN

PAGE_KINDS = (*WRITTEN_KINDS, SourceKind.RESOURCE)


@dataclass(frozen=True)
class Pages:
    # For each source: its page's name, and then its aliases.
    names: dict[int, tuple[str, ...]]
    # For each source that is an entity's note: that entity.
    subjects: dict[int, int]
    # For each index term: the sources that have it in one of those names.
    by_term: dict[str, list[int]]
    language: str
    words: dict[str, Word]

    def names_of(self, shard: Shard) -> tuple[str, ...]:
        """A fact is on its entity's page, and does not tell which source it was taken from."""
        return () if shard.role == ShardRole.FACT else self.names.get(shard.source_id or 0, ())

    def subject_of(self, shard: Shard) -> int | None:
        return None if shard.role == ShardRole.FACT else self.subjects.get(shard.source_id or 0)


_cache: ViewpointCache[Pages] = ViewpointCache(size=12)


def pages_of(viewpoint: Viewpoint) -> Pages:
    return _cache.get(viewpoint, lambda: _load(viewpoint, _cache.latest(viewpoint)))


def _load(viewpoint: Viewpoint, earlier: Pages | None) -> Pages:
    language, directory = viewpoint.campaign.language, directory_of(viewpoint)
    names = _titles(viewpoint) if viewpoint.is_gm else _openings(viewpoint)
    subjects = {}
    # Only by its true name: to those who know just an alias, the note would unmask it.
    noted = Fact.objects.canon(viewpoint).filter(kind=FactKind.NAME, entity__note__isnull=False)
    for entity_id, source_id in noted.order_by("pk").values_list("entity", "entity__note"):
        if source_id in names and (known := directory.get(entity_id)):
            names[source_id] = tuple(dict.fromkeys((*known.names, *names[source_id])))
            subjects[source_id] = known.id
    if earlier and (earlier.names, earlier.subjects, earlier.language) == (
        names,
        subjects,
        language,
    ):
        return earlier
    spelt = {source_id: WORD.findall(" ".join(each)) for source_id, each in names.items()}
    words = dict(earlier.words) if earlier and earlier.language == language else {}
    words |= analyse({word for each in spelt.values() for word in each} - words.keys(), language)
    by_term = defaultdict(list)
    for source_id, each in spelt.items():
        for term in {
            term for word in each if not words[word].is_stop for term in words[word].terms
        }:
            by_term[term].append(source_id)
    return Pages(names, subjects, dict(by_term), language, words)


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
