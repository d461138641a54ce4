"""Text to unit vectors, with a small model on this machine or through an endpoint."""

import json
import threading
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ai.endpoint import connect, translated_errors
from ai.errors import ModelError

if TYPE_CHECKING:
    import openai

# In order of preference: the quantised weights are a quarter of the size and twice as fast.
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
LOCAL_MAX_TOKENS = 256
REMOTE_BATCH = 64
# llama.cpp refuses more than 512 tokens. Callers embed short windows, so this only trims queries.
REMOTE_MAX_CHARACTERS = 1500
BATCH_TIMEOUT_SECONDS = 120
# One text is a search, which had better go on without its vector than wait.
QUERY_TIMEOUT_SECONDS = 4
REST_SECONDS = 30


class EmbeddingUnavailable(Exception):
    """No vectors can be made for now; the message says why, in words for a GM."""


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 unit row for each text. Never downloads anything."""

    def download(self) -> None:
        """Fetch whatever `embed` needs."""

    def is_ready(self) -> bool:
        """Whether `embed` is worth trying. Cheap enough for every request."""


class LocalEmbedder:
    """An ONNX sentence encoder, named by its Hugging Face repository or by a folder."""

    def __init__(self, model: str, cache_dir: Path) -> None:
        self.name = model
        given = Path(model).expanduser()
        self._is_folder = given.is_absolute() or model.startswith(".") or given.is_dir()
        self._folder = given if self._is_folder else cache_dir / model.replace("/", "--")
        self._lock = threading.Lock()
        self._encoder: _Encoder | None = None

    def is_ready(self) -> bool:
        return self._encoder is not None or (
            (self._folder / TOKENIZER).is_file() and self._weights() is not None
        )

    def download(self) -> None:
        if self.is_ready():
            return
        if self._is_folder:
            raise EmbeddingUnavailable(f"{self._folder} must hold {TOKENIZER} and model.onnx.")
        try:
            self._fetch(TOKENIZER)
            self._fetch(POOLING)
            # The weights come last: their presence marks the download as complete.
            any(self._fetch(name) for name in WEIGHTS)
        except Exception as error:  # The hub's client lets through errors of several libraries.
            raise EmbeddingUnavailable(
                f"The embedding model {self.name} could not be downloaded: {_first_line(error)}"
            ) from error
        if not self.is_ready():
            raise EmbeddingUnavailable(f"{self.name} has no ONNX weights or no {TOKENIZER}.")

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        encoder = self._load()
        # A quantised model's output depends on the rest of its batch, so each text goes alone.
        return _unit_rows([encoder.encode(_encodable(text)) for text in texts])

    def _fetch(self, file_name: str) -> bool:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

        try:
            hf_hub_download(self.name, file_name, local_dir=self._folder)
        except (EntryNotFoundError, HfHubHTTPError) as error:
            # A mirror's plain 404 arrives wrapped in the same error as a lost connection.
            answers = [getattr(link, "response", None) for link in (error, error.__cause__)]
            is_absent = any(getattr(answer, "status_code", 0) in (403, 404) for answer in answers)
            if file_name == TOKENIZER or not is_absent:
                raise
            return False
        return True

    def _weights(self) -> Path | None:
        return next((path for name in WEIGHTS if (path := self._folder / name).is_file()), None)

    def _load(self) -> "_Encoder":
        with self._lock:
            if self._encoder is None:
                weights = self._weights()
                if weights is None or not self.is_ready():
                    raise EmbeddingUnavailable(
                        f"The embedding model {self.name} has not been downloaded yet."
                    )
                try:
                    self._encoder = _Encoder(self._folder, weights)
                except Exception as error:  # Neither library has an exception class to catch.
                    raise EmbeddingUnavailable(
                        f"The embedding model in {self._folder} is damaged; delete that folder "
                        f"to have it downloaded again. ({_first_line(error)})"
                    ) from error
            return self._encoder


class _Encoder:
    def __init__(self, folder: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation, set_max_threads

        set_max_threads(1)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(LOCAL_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [node.name for node in self._session.get_inputs()]
        pooling = json.loads((folder / POOLING).read_text()) if (folder / POOLING).is_file() else {}
        self._pools_first_token = bool(pooling.get("pooling_mode_cls_token"))

    def encode(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        feed = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
        states = self._session.run(None, feed)[0][0]
        if states.ndim == 1:  # The model pools by itself.
            return states
        return states[0] if self._pools_first_token else states.mean(axis=0)


class RemoteEmbedder:
    """Any OpenAI-compatible `/embeddings` endpoint."""

    def __init__(self, model: str, base_url: str, api_key: str = "") -> None:
        self.name = model
        self._base_url = base_url
        self._api_key = api_key
        self._resting_until = 0.0

    def is_ready(self) -> bool:
        return True

    def download(self) -> None:
        """The model is the server's business."""

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        inputs = [_encodable(text).strip()[:REMOTE_MAX_CHARACTERS] or "." for text in texts]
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


def _encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
