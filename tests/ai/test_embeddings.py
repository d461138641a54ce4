import numpy as np
import pytest

from ai.embeddings import EmbeddingUnavailable, LocalEmbedder, RemoteEmbedder
from tests.scripted_model import FAULTS, Fail


def test_a_model_that_was_never_downloaded_says_so_without_trying(tmp_path):
    embedder = LocalEmbedder("Xenova/all-MiniLM-L6-v2", tmp_path)

    with pytest.raises(EmbeddingUnavailable, match="not been downloaded"):
        embedder.embed(["the mayor"])
    assert not embedder.is_ready()
    assert list(tmp_path.iterdir()) == []


def test_an_empty_or_damaged_folder_is_named(tmp_path):
    embedder = LocalEmbedder(str(tmp_path), tmp_path)
    with pytest.raises(EmbeddingUnavailable, match="must hold"):
        embedder.download()

    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("cut sho")
    with pytest.raises(EmbeddingUnavailable, match="damaged"):
        embedder.embed(["the mayor"])


def test_remote_vectors_are_unit_rows_in_the_order_asked(scripted_model):
    embedder = RemoteEmbedder("words", scripted_model.base_url)
    texts = [f"word{number}" for number in range(150)] + [" "]

    vectors = embedder.embed(texts)

    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert all(np.allclose(vectors[at], embedder.embed([texts[at]])[0]) for at in (0, 1, 149))
    batches = [request.body["input"] for request in scripted_model.embedding_requests]
    assert all(len(batch) <= 100 and all(map(str.strip, batch)) for batch in batches)


@pytest.mark.parametrize(
    "reply",
    [
        *(fault for fault in FAULTS.values() if isinstance(fault, Fail)),
        Fail(200, {"data": [{"embedding": [1, 0]}]}),
        Fail(200, {"data": [{"embedding": [0, 0]}] * 2}),
        Fail(200, {"data": [{"embedding": [1]}, {"embedding": [1, 2]}]}),
        Fail(200, {"data": [{"embedding": "AAAA"}] * 2}),
    ],
)
def test_a_faulty_server_gives_no_vectors(scripted_model, reply):
    scripted_model.embed = reply

    with pytest.raises(EmbeddingUnavailable):
        RemoteEmbedder("words", scripted_model.base_url).embed(["one", "two"])


def test_a_hanging_server_holds_up_only_the_first_search(scripted_model, monkeypatch):
    monkeypatch.setattr("ai.embeddings.QUERY_TIMEOUT_SECONDS", 0.2)
    embedder = RemoteEmbedder("words", scripted_model.base_url)
    scripted_model.delay = 30

    with pytest.raises(EmbeddingUnavailable, match="too long"):
        embedder.embed(["the mayor"])
    with pytest.raises(EmbeddingUnavailable, match="a moment ago"):
        embedder.embed(["the mayor"])
