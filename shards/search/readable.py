"""A viewpoint's canon as arrays. Every statistic of a search is computed over these alone."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from shards.models import Shard
from shards.search.binary import fetch_binary
from shards.search.signs import Signs, fetch_signs

_ROW = np.dtype(
    [
        ("id", ">i8"),
        ("length", ">i4"),
        ("vector_edition", ">i4"),
        ("source", ">i8"),
        ("standing", "S1"),
    ]
)
_LOAD = """
    SELECT string_agg(int8send(id) || int8send(length::bigint << 32 | vector_edition)
                      || int8send(CASE role WHEN 'fact' THEN 0 ELSE coalesce(source, 0) END)
                      || charsend(standing::"char"), '')
    FROM ({gate}) AS canon (id, length, vector_edition, standing, role, source)
"""


@dataclass(frozen=True)
class Readable:
    """A shard is known by its row number here. Rows are in the order of their ids."""

    ids: np.ndarray
    lengths: np.ndarray
    vector_editions: np.ndarray
    standings: np.ndarray  # each standing's first letter, as a byte
    signs: Signs = field(default_factory=Signs)
    # Filled by searches: the rows that have each term, and how often.
    common_terms: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    follows_links: bool = False  # whether a link's address finds its shard
    # The source whose page each is on, or 0. A fact does not tell where it was taken from.
    sources: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the readable ones among these ids, and a mask of which those are."""
        rows = np.searchsorted(self.ids, ids).clip(max=len(self) - 1)
        kept = self.ids[rows] == ids
        return rows[kept], kept

    @cached_property
    def sign_rows(self) -> np.ndarray:
        """The row of each shard in `signs`, which are in no order."""
        return np.searchsorted(self.ids, self.signs.ids)

    @cached_property
    def embedded(self) -> np.ndarray:
        return np.sort(self.sign_rows)

    @cached_property
    def mean_length(self) -> float:
        return max(float(self.lengths.mean()), 1)


_cache: ViewpointCache[Readable] = ViewpointCache(size=12)


def readable_by(viewpoint: Viewpoint, model: str) -> Readable:
    def load() -> Readable:
        return load_readable(viewpoint, model, _cache.latest(viewpoint, variant=model))

    return _cache.get(viewpoint, load, variant=model)


def load_readable(viewpoint: Viewpoint, model: str, earlier: Readable | None = None) -> Readable:
    """The gate always says which shards. Only their signs, the bulk, are taken from `earlier`."""
    readable = _through_the_gate(viewpoint)
    kept = _still_true(earlier, readable) if earlier and readable else Signs()
    added = fetch_signs(readable.ids[~np.isin(readable.ids, kept.ids)], model)
    if kept and added and kept.dimensions != added.dimensions:
        return load_readable(viewpoint, model)
    return replace(readable, signs=kept.joined(added))


def _through_the_gate(viewpoint: Viewpoint) -> Readable:
    gate = Shard.objects.canon(viewpoint).values(
        "id", "length", "vector_edition", "standing", "role", "source"
    )
    sql, params = gate.query.sql_with_params()
    [(packed,)] = fetch_binary(_LOAD.format(gate=sql), params)
    rows = np.frombuffer(packed or b"", _ROW)
    ids = rows["id"].astype(np.int64)
    order = np.argsort(ids, kind="stable")
    return Readable(
        ids=ids[order],
        lengths=rows["length"].astype(np.float32)[order],
        vector_editions=rows["vector_edition"].astype(np.int32)[order],
        sources=rows["source"].astype(np.int64)[order],
        standings=rows["standing"].view(np.uint8)[order],
        follows_links=viewpoint.is_gm,
    )


def _still_true(earlier: Readable, now: Readable) -> Signs:
    rows, kept = now.rows_of(earlier.signs.ids)
    kept[kept] = now.vector_editions[rows] == earlier.vector_editions[earlier.sign_rows[kept]]
    return earlier.signs.only(kept)
