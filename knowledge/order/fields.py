"""The fields that a viewpoint may read, for all entities at once."""

from collections import defaultdict
from functools import lru_cache

from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of
from knowledge.masking import LinkMask
from knowledge.models import Fact, FactKind
from prose.plain import plain_text

# For each label, the value of each entity that has it, as Markdown.
Fields = dict[str, dict[int, str]]

_cache: ViewpointCache[Fields] = ViewpointCache(size=8)


def fields_of(viewpoint: Viewpoint) -> Fields:
    return _cache.get(viewpoint, lambda: _load(viewpoint))


@lru_cache(maxsize=50_000)
def in_words(value: str) -> str:
    return " ".join(plain_text(value).split())


def _load(viewpoint: Viewpoint) -> Fields:
    directory, masked = directory_of(viewpoint), LinkMask(viewpoint)
    facts = Fact.objects.canon(viewpoint).filter(kind=FactKind.FIELD).order_by("pk")
    fields: Fields = defaultdict(dict)
    spellings: dict[str, str] = {}
    for entity_id, label, stored in facts.values_list("entity", "label", "value"):
        if label and (known := directory.get(entity_id)):
            values, value = fields[spellings.setdefault(label.casefold(), label)], masked(stored)
            earlier = values.get(known.id, value)
            values[known.id] = value if earlier == value else f"{earlier}, {value}"
    return dict(fields)
