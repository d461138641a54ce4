"""The words by which a viewpoint finds the page that a passage is on.

None of this is in the index, which all viewpoints share: a title or an alias may be a secret.
"""

from collections import defaultdict
from dataclasses import dataclass

from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.page_names import page_names_of
from shards.models import Shard, ShardRole
from shards.search.terms import WORD, Word, analyse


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
    language, (names, subjects) = viewpoint.campaign.language, page_names_of(viewpoint)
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
