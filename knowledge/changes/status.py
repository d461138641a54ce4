"""Who is alive, dead or missing, as far as a viewpoint knows."""

from collections.abc import Sequence

from django.db.models import F, QuerySet

from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Known, directory_of
from knowledge.models import Fact, FactKind
from prose.plain import plain_text
from shards.models import Shard

STATUSES = ("alive", "dead", "missing")

_cache: ViewpointCache[dict[int, str]] = ViewpointCache(size=24)


def status_facts(viewpoint: Viewpoint) -> QuerySet[Fact]:
    """Oldest first. After a merge an entity can have several, and the last one holds."""
    facts = Fact.objects.canon(viewpoint).filter(kind=FactKind.STATUS)
    return facts.order_by(F("shard__moment").asc(nulls_first=True), "pk")


def statuses_known_to(viewpoint: Viewpoint) -> dict[int, str]:
    def load() -> dict[int, str]:
        directory = directory_of(viewpoint)
        rows = status_facts(viewpoint).values_list("entity", "value")
        return {known.id: value.lower() for pk, value in rows if (known := directory.get(pk))}

    return _cache.get(viewpoint, load)


def dead_named_in(viewpoint: Viewpoint, shards: Sequence[Shard]) -> list[list[Known]]:
    """For each shard, those whom it names and the viewpoint knows to be dead."""
    statuses, directory = statuses_known_to(viewpoint), directory_of(viewpoint)
    if "dead" not in statuses.values():
        return [[] for _ in shards]
    texts = (f"{shard.title}\n\n{plain_text(shard.text)}" for shard in shards)
    named = ([mention.entity for mention in directory.mentions(text)] for text in texts)
    return [[k for k in dict.fromkeys(each) if statuses.get(k.id) == "dead"] for each in named]
