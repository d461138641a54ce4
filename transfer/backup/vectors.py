"""Vectors travel along, so that a restored campaign is searched by meaning at once."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from django.db.models import BinaryField, F, Func

from campaigns.models import Campaign
from shards.models import Shard, Vector
from shards.vectors import store_vectors
from transfer.backup.ids import NewIds

VECTORS = "vectors.jsonl"
_HALF_FLOAT = ">f2"
_HEADER_BYTES = 4


def vector_rows(campaign: Campaign) -> Iterator[dict[str, Any]]:
    packed = Func(F("embedding"), function="halfvec_send", output_field=BinaryField())
    vectors = Vector.unfiltered.filter(shard__campaign=campaign, shard__sketch__isnull=False)
    rows = vectors.order_by("shard_id", "id").values_list("shard", "shard__sketch__model", packed)
    for (shard, model), windows in groupby(rows.iterator(), lambda row: row[:2]):
        encoded = [base64.b64encode(row[2][_HEADER_BYTES:]).decode() for row in windows]
        yield {"shard": shard, "model": model, "windows": encoded}


class VectorRestorer:
    def __init__(self, campaign: Campaign, ids: NewIds) -> None:
        self._campaign, self._ids = campaign, ids
        self._sizes: dict[str, int] = {}

    def add(self, rows: list[dict[str, Any]]) -> None:
        by_model: dict[str, dict[int, np.ndarray]] = defaultdict(dict)
        for row in rows:
            windows = [np.frombuffer(base64.b64decode(it), _HALF_FLOAT) for it in row["windows"]]
            vectors = np.stack(windows).astype(np.float32)
            is_alike = self._sizes.setdefault(row["model"], vectors.shape[1]) == vectors.shape[1]
            if not (is_alike and np.isfinite(vectors).all() and vectors.any(axis=1).all()):
                raise ValueError("a vector is zero, or unlike the others of its model")
            by_model[row["model"]][self._ids.of(Shard, row["shard"])] = vectors
        for model, by_shard in by_model.items():
            store_vectors(self._campaign, model, by_shard)
