"""Text to unit vectors, with a small model on this machine or through an endpoint."""

import json
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ai.endpoint import connect, translated_errors
from ai.errors import ModelError, ModelUnavailable
from ai.local import POOLING, LocalModel, encodable

if TYPE_CHECKING:
    import openai

REMOTE_BATCH = 64
# llama.cpp refuses more than 512 tokens. Callers embed short windows, so this only trims queries.
REMOTE_MAX_CHARACTERS = 1500
BATCH_TIMEOUT_SECONDS = 120
# One text is a search, which had better go on without its vector than wait.
QUERY_TIMEOUT_SECONDS = 4
REST_SECONDS = 30


class EmbeddingUnavailable(ModelUnavailable):
    """No vectors can be made for now; the message says why, in words for a GM."""


class Embedder(Protocol):
    name: str
    fetched: tuple[int, int]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 unit row for each text. Never downloads anything."""

    def download(self) -> None:
        """Fetch whatever `embed` needs."""

    def is_ready(self) -> bool:
        """Whether `embed` is worth trying. Cheap enough for every request."""


class LocalEmbedder(LocalModel):
    """A sentence encoder."""

    what, unavailable = "embedding model", EmbeddingUnavailable

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return _unit_rows([self._pooled(self.run(text)) for text in texts])

    def _pooled(self, states: np.ndarray) -> np.ndarray:
        if states.ndim == 1:  # The model pools by itself.
            return states
        return states[0] if self._pools_first_token else states.mean(axis=0)

    @cached_property
    def _pools_first_token(self) -> bool:
        path = self._folder / POOLING
        return path.is_file() and bool(json.loads(path.read_text()).get("pooling_mode_cls_token"))


class RemoteEmbedder:
    """Any OpenAI-compatible `/embeddings` endpoint."""

    def __init__(self, model: str, base_url: str, api_key: str = "") -> None:
        self.name = model
        self.fetched = (0, 0)
        self._base_url = base_url
        self._api_key = api_key
        self._resting_until = 0.0

    def is_ready(self) -> bool:
        return True

    def download(self) -> None:
        """The model is the server's business."""

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        inputs = [encodable(text).strip()[:REMOTE_MAX_CHARACTERS] or "." for text in texts]
        rows: list[Any] = []
        for start in range(0, len(inputs), REMOTE_BATCH):
            rows += self._embed_batch(inputs[start : start + REMOTE_BATCH])
        return _unit_rows(rows)

    @cached_property
    def _client(self) -> "openai.OpenAI":
        return connect(self._base_url, self._api_key, BATCH_TIMEOUT_SECONDS)

    def _embed_batch(self, inputs: list[str]) -> list[Any]:
        is_query, started = len(inputs) == 1, time.monotonic()
        if is_query and started < self._resting_until:
            raise EmbeddingUnavailable("The embedding server was too slow a moment ago.")
        timeout = QUERY_TIMEOUT_SECONDS if is_query else BATCH_TIMEOUT_SECONDS
        try:
            with translated_errors(self._base_url, self._api_key):
                response = self._client.embeddings.with_raw_response.create(
                    model=self.name, input=inputs, encoding_format="float", timeout=timeout
                )
        except ModelError as error:
            if time.monotonic() - started >= timeout:
                self._resting_until = time.monotonic() + REST_SECONDS
            raise EmbeddingUnavailable(str(error)) from error
        try:
            items = sorted(json.loads(response.text)["data"], key=lambda it: it.get("index") or 0)
            rows = [item["embedding"] for item in items]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise EmbeddingUnavailable(
                "The embedding server did not answer with vectors. Check its address."
            ) from error
        if len(rows) != len(inputs):
            raise EmbeddingUnavailable(
                f"The embedding server gave {len(rows)} vectors for {len(inputs)} texts."
            )
        return rows


def _unit_rows(rows: Sequence[Any]) -> np.ndarray:
    if not rows:
        return np.empty((0, 0), dtype=np.float32)
    try:
        vectors = np.array(rows, dtype=np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    except (ValueError, TypeError) as error:
        raise EmbeddingUnavailable("The embedding model gave malformed vectors.") from error
    if vectors.ndim != 2 or not (np.isfinite(lengths).all() and lengths.all()):
        raise EmbeddingUnavailable("The embedding model gave an empty or invalid vector.")
    return vectors / lengths
