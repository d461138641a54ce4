"""The sign bits of vectors: small enough to keep in memory, and enough for a rough comparison."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from shards.search.binary import array_literal, fetch_binary

_SKETCH = np.dtype([("id", ">i8"), ("windows", ">i4")])
_FETCH = """
    SELECT string_agg(int8send(shard_id) || int4send(windows), ''), string_agg(bits, ''),
           (SELECT vector_dims(embedding) FROM shards_vector
            WHERE shard_id = min(sketch.shard_id) LIMIT 1)
    FROM shards_sketch AS sketch WHERE shard_id = ANY(%s::bigint[]) AND model = %s
"""


def sign_bits(vectors: np.ndarray) -> np.ndarray:
    """One bit for each dimension of each row, padded to whole 64-bit words."""
    padded = np.pad(vectors > 0, [(0, 0), (0, -vectors.shape[1] % 64)])
    return np.packbits(padded, axis=1).view(np.uint64)


@dataclass(frozen=True)
class Signs:
    """Those of some shards, each with one or more windows."""

    ids: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    windows: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    # 64 bits to a row and one window to a column, so that a comparison runs along whole rows.
    bits: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.uint64))
    dimensions: int = 0  # of the vectors

    def __len__(self) -> int:
        return len(self.ids)

    def only(self, kept: np.ndarray) -> "Signs":
        if kept.all():
            return self
        bits = self.bits.compress(np.repeat(kept, self.windows), axis=1)
        return replace(self, ids=self.ids[kept], windows=self.windows[kept], bits=bits)

    def joined(self, other: "Signs") -> "Signs":
        if not (self and other):
            return self or other
        return replace(
            self,
            ids=np.concatenate([self.ids, other.ids]),
            windows=np.concatenate([self.windows, other.windows]),
            bits=np.concatenate([self.bits, other.bits], axis=1),
        )

    def cosines(self, query: np.ndarray) -> np.ndarray:
        """An estimate for each shard, from its nearest window."""
        differing = np.zeros(self.bits.shape[1], np.uint16)
        for row, word in zip(self.bits, sign_bits(query[None])[0], strict=True):
            differing += np.bitwise_count(row ^ word)
        nearest = np.minimum.reduceat(differing, self._first_windows)
        return np.cos(np.linspace(0, np.pi, len(query) + 1)).take(nearest)

    @cached_property
    def _first_windows(self) -> np.ndarray:
        return np.cumsum(self.windows) - self.windows


def fetch_signs(shard_ids: np.ndarray, model: str) -> Signs:
    """The signs of those among these shards that the model has embedded."""
    if not len(shard_ids):
        return Signs()
    [(packed, bits, dimensions)] = fetch_binary(_FETCH, [array_literal(shard_ids), model])
    if not packed:
        return Signs()
    sketches = np.frombuffer(packed, _SKETCH)
    windows = sketches["windows"].astype(np.int64)
    by_window = np.frombuffer(bits, np.uint64).reshape(int(windows.sum()), -1)
    ids = sketches["id"].astype(np.int64)
    return Signs(ids, windows, np.ascontiguousarray(by_window.T), dimensions or 0)
