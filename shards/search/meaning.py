"""Closeness in meaning: a rough pass over sign bits, then exact cosines from pgvector."""

import numpy as np

from shards.search.readable import Readable, fetch_binary


def sign_bits(vectors: np.ndarray) -> np.ndarray:
    """One bit for each dimension of each row, padded to whole 64-bit words."""
    padded = np.pad(vectors > 0, [(0, 0), (0, -vectors.shape[1] % 64)])
    return np.packbits(padded, axis=1).view(np.uint64)


def rough_cosines(readable: Readable, query: np.ndarray) -> np.ndarray:
    """An estimate for each row from its nearest window, or NaN where it has no vector yet."""
    differing = np.zeros(readable.bits.shape[1], np.uint16)
    for column, word in zip(readable.bits, sign_bits(query[None])[0], strict=True):
        differing += np.bitwise_count(column ^ word)
    nearest = np.minimum.reduceat(differing, readable.first_windows)
    cosines = np.full(len(readable), np.nan)
    cosines[readable.embedded] = np.cos(np.pi * nearest / len(query))
    return cosines


def exact_cosines(readable: Readable, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    """As `rough_cosines`, but exact, and only for these rows."""
    # The size is checked because a shard may have been embedded anew since `readable` was loaded.
    found = fetch_binary(
        """
        SELECT shard_id, -min(embedding <#> (SELECT %s::text::halfvec)) FROM shards_vector
        WHERE shard_id = ANY(%s::bigint[]) AND vector_dims(embedding) = %s GROUP BY shard_id
        """,
        [str(query.round(5).tolist()), readable.ids[rows].tolist(), len(query)],
    )
    cosines = np.full(len(readable), np.nan)
    if found:
        ids, values = zip(*found, strict=True)
        cosines[readable.rows_of(np.array(ids))[0]] = values
    return cosines
