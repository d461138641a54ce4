"""Search as people see it: canon, with what the viewpoint knows of names."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from django.conf import settings
from django.db.models import Q

from assistant.search.pages import pages_of
from assistant.search.repeats import without_repeats
from assistant.search.turns import Turns
from campaigns.viewpoints import Viewpoint
from knowledge.desk.titles import MOST_PAGES, sources_titled
from knowledge.directory import Known, directory_of
from shards.models import Shard, ShardRole
from shards.search.engine import Hit, Results, checked_query, search
from shards.search.filters import filter_condition

MOST_OTHER_NAMES = 12
MOST_REPEATS = 5

# While one runs Python, the others can be in PostgreSQL or the embedder.
_turns = Turns(at_once=3)


@dataclass
class Found(Results):
    named: list[Known] = field(default_factory=list)  # the entities whose name the query is


def find(
    viewpoint: Viewpoint,
    query: str,
    *,
    limit: int = 10,
    filters: Any = None,
    where: Q | None = None,
    as_typed: bool = False,
    repeats: bool = False,
) -> Found:
    """A name finds its entity first, and also what was written under that entity's other names.

    With `repeats`, a fact is found beside the passage of its page that it restates.
    """
    # A slow embedding server must not hold up those who are waiting.
    with nullcontext() if settings.CANONKEEP_EMBEDDING_BASE_URL else _turns.taken():
        if repeats:
            return _find(viewpoint, query, limit, filters, where, as_typed)
        found = _find(viewpoint, query, limit + MOST_REPEATS, filters, where, as_typed)
        return replace(found, hits=without_repeats(viewpoint, found.hits)[:limit])


def _find(
    viewpoint: Viewpoint, query: str, limit: int, filters: Any, where: Q | None, as_typed: bool
) -> Found:
    query = checked_query(query)
    where = filter_condition(filters, viewpoint) & (where or Q())
    directory = directory_of(viewpoint)
    named = directory.named(query)
    mentioned = named or [mention.entity for mention in directory.mentions(query)]
    other_names = list(dict.fromkeys(name for known in mentioned for name in known.names))
    results = search(
        viewpoint,
        query,
        limit=limit,
        where=where,
        other_names=other_names[:MOST_OTHER_NAMES],
        as_typed=as_typed,
        pages=pages_of(viewpoint).by_term,
    )
    hits = _titles_first(viewpoint, query, results.hits, where)
    hits = _names_first(viewpoint, named, hits, where) if named else hits
    return Found(**vars(replace(results, hits=hits[:limit])), named=named)


def _titles_first(viewpoint: Viewpoint, query: str, hits: list[Hit], where: Q) -> list[Hit]:
    """The opening passage stands for a source that the query names, if none of it was found."""
    missing = sources_titled(viewpoint, query) - {hit.shard.source_id for hit in hits}
    if not missing:
        return hits
    top = max((hit.score for hit in hits), default=0) + 1
    passages = Shard.objects.canon(viewpoint).filter(
        where, source__any=list(missing), role=ShardRole.PASSAGE
    )
    openings = passages.order_by("source_id", "position", "id").distinct("source_id")
    return [*(Hit(shard, top, coverage=1) for shard in openings[:MOST_PAGES]), *hits]


def _names_first(viewpoint: Viewpoint, named: list[Known], hits: list[Hit], where: Q) -> list[Hit]:
    ids = [known.shard_ids[0] for known in named]
    top = max((hit.score for hit in hits), default=0) + 1
    names = Shard.objects.canon(viewpoint, among=ids).filter(where).order_by("id")
    return [*(Hit(s, top, coverage=1) for s in names), *(h for h in hits if h.shard.pk not in ids)]
