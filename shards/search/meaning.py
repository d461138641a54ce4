"""Closeness in meaning: a rough pass over sign bits, then exact cosines from pgvector."""

import numpy as np

from shards.search.binary import array_literal, fetch_binary
from shards.search.readable import Readable

# The size is checked because a shard may have been embedded anew since `readable` was loaded.
_EXACT = """
    SELECT shard_id, -min(embedding <#> (SELECT %s::real[]::halfvec)) FROM shards_vector
    WHERE shard_id = ANY(%s::bigint[]) AND vector_dims(embedding) = %s GROUP BY shard_id
"""


def rough_cosines(readable: Readable, query: np.ndarray) -> np.ndarray:
    """An estimate for each row, or NaN where it has no vector yet."""
    cosines = np.full(len(readable), np.nan)
    cosines[readable.sign_rows] = readable.signs.cosines(query)
    return cosines


def exact_cosines(readable: Readable, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    """As `rough_cosines`, but exact, and only for these rows."""
    vector = array_literal(query.astype(float).round(5))
    found = fetch_binary(_EXACT, [vector, array_literal(readable.ids[rows]), len(query)])
    cosines = np.full(len(readable), np.nan)
    if found:
        ids, values = zip(*found, strict=True)
        cosines[readable.rows_of(np.array(ids))[0]] = values
    return cosines
