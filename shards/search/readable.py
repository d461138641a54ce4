"""A viewpoint's canon as arrays. Every statistic of a search is computed over these alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import psycopg
from django.db import connection

from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from shards.models import Shard

_ROW = np.dtype([("id", ">i8"), ("length", ">i4"), ("windows", ">i4"), ("standing", "S1")])
_LOAD = """
    SELECT string_agg(int8send(id) || int4send(length) || int4send(coalesce(windows, 0))
                      || left(standing, 1)::bytea, ''),
           string_agg(bits, '')
    FROM ({gate}) AS canon (id, length, standing)
    LEFT JOIN shards_sketch ON shard_id = id AND model = %s AND campaign_id = %s
"""


@dataclass(frozen=True)
class Readable:
    """A shard is known by its row number here. Rows are in the order of their ids."""

    ids: np.ndarray
    lengths: np.ndarray
    standings: np.ndarray  # each standing's first letter
    # The sign bits of every window, 64 to a row and one window to a column.
    bits: np.ndarray
    embedded: np.ndarray  # the rows that have windows
    first_windows: np.ndarray  # where the windows of each of those begin
    dimensions: int  # of the vectors, or 0 if there are none

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the readable ones among these ids, and a mask of which those are."""
        rows = np.searchsorted(self.ids, ids).clip(max=len(self) - 1)
        kept = self.ids[rows] == ids
        return rows[kept], kept


_cache: ViewpointCache[Readable] = ViewpointCache(size=12)


def readable_by(viewpoint: Viewpoint, model: str) -> Readable:
    return _cache.get(viewpoint, lambda: _load(viewpoint, model), variant=model)


def fetch_binary(sql: str, params: Any) -> list[Any]:
    """Rows in PostgreSQL's binary form, which spares turning megabytes into hex and back."""
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        return cursor.execute(sql, params, binary=True).fetchall()


def _dimensions(shard_ids: list[int]) -> int:
    sql = "SELECT vector_dims(embedding) FROM shards_vector WHERE shard_id = ANY(%s) LIMIT 1"
    found = fetch_binary(sql, [shard_ids]) if shard_ids else []
    return found[0][0] if found else 0


def _load(viewpoint: Viewpoint, model: str) -> Readable:
    gate = Shard.objects.canon(viewpoint).values("id", "length", "standing")
    sql, params = gate.query.sql_with_params()
    [(packed, bits)] = fetch_binary(_LOAD.format(gate=sql), [*params, model, viewpoint.campaign.pk])
    rows = np.frombuffer(packed or b"", _ROW)
    order = np.argsort(rows["id"].astype(np.int64), kind="stable")
    windows = rows["windows"].astype(np.int64)
    signs = np.frombuffer(bits or b"", np.uint64).reshape(int(windows.sum()), -1 if bits else 0)
    return Readable(
        ids=rows["id"][order].astype(np.int64),
        lengths=rows["length"][order].astype(np.float32),
        standings=rows["standing"][order],
        bits=np.ascontiguousarray(signs.T),
        embedded=np.argsort(order)[windows > 0],
        first_windows=(np.cumsum(windows) - windows)[windows > 0],
        dimensions=_dimensions(rows["id"][windows > 0][:1].tolist()),
    )
