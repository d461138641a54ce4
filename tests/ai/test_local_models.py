import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from ai.embeddings import LocalEmbedder
from ai.errors import ModelUnavailable
from ai.reranking import Reranker
from campaigns.lifecycle import create_campaign
from campaigns.viewpoints import gm_viewpoint
from shards.models import Sketch
from shards.search_models import current_embedder, reranker_for
from shards.vectors import catch_up
from tests.api import Api
from tests.making import finish_jobs, make_shard


@pytest.fixture
def checkpoint(tmp_path, settings, embedding_model):
    """A folder with a tiny encoder of random weights, as a publisher would save it."""
    dice, width = np.random.default_rng(0), 32
    dense = [f"attention.self.{it}" for it in ("query", "key", "value")]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]
    shapes = {f"encoder.layer.0.{it}.weight": (width, width) for it in dense}
    shapes |= {f"encoder.layer.0.{it}.bias": (width,) for it in dense}
    shapes |= {f"{it}.LayerNorm.{part}": (width,) for it in norms for part in ("weight", "bias")}
    for table, rows in {"word": 30522, "position": 512, "token_type": 2}.items():
        shapes[f"embeddings.{table}_embeddings.weight"] = (rows, width)
    folder = tmp_path / "tiny"
    folder.mkdir()
    weights = {name: dice.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    english = settings.CANONKEEP_CACHE / "models" / current_embedder().name.replace("/", "--")
    (folder / "tokenizer.json").write_bytes((english / "tokenizer.json").read_bytes())
    settings.CANONKEEP_CACHE = tmp_path / "cache"
    return folder


def test_the_reranker_gives_the_scores_that_its_publisher_reports(reranker):
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square"
        " kilometers.",
        "Berlin is well known for its museums.",
    ]

    scores = reranker_for("en").scores("How many people live in Berlin?", texts)

    assert scores == pytest.approx([8.61, -4.32], abs=0.4)
    assert scores[1:] == reranker_for("en").scores("How many people live in Berlin?", texts[1:])


def test_a_checkpoint_is_converted_once_and_its_folder_is_left_alone(checkpoint, tmp_path):
    files = sorted(checkpoint.iterdir())

    LocalEmbedder(str(checkpoint), tmp_path / "cache").download()

    again = LocalEmbedder(str(checkpoint), tmp_path / "cache")
    assert again.embed(["the mayor", "a bell"]).shape == (2, 32)
    assert sorted(checkpoint.iterdir()) == files
    with pytest.raises(ModelUnavailable, match="not a cross-encoder"):
        Reranker(str(checkpoint), tmp_path / "cache").scores("who", ["the mayor"])


def test_a_kind_of_model_that_cannot_be_converted_is_refused_by_name(checkpoint, tmp_path):
    (checkpoint / "config.json").write_text('{"model_type": "t5"}')

    with pytest.raises(ModelUnavailable, match="only BERT and RoBERTa"):
        Reranker(str(checkpoint), tmp_path / "cache").download()


def test_vectors_follow_the_language_and_the_old_ones_serve_meanwhile(gm, checkpoint, settings):
    settings.CANONKEEP_MULTILINGUAL_EMBEDDING_MODEL = str(checkpoint)
    campaign = create_campaign(gm, name="Salzmark")
    make_shard(campaign, "Die Glocke liegt im Hafen.")

    def models():
        finish_jobs(campaign)
        return set(Sketch.objects.canon(gm_viewpoint(campaign)).values_list("model", flat=True))

    assert models() == {settings.CANONKEEP_EMBEDDING_MODEL}
    Api(gm, campaign).patch("", language="de")
    assert current_embedder("de").name == settings.CANONKEEP_EMBEDDING_MODEL
    assert models() == {str(checkpoint)}
    Api(gm, campaign).patch("", language="en")
    catch_up()
    assert models() == {settings.CANONKEEP_EMBEDDING_MODEL}


def test_another_language_never_gets_the_english_reranker(settings):
    assert reranker_for("de") is None

    settings.CANONKEEP_RERANK_MODEL = "an/english-model"

    assert reranker_for("de").name == settings.CANONKEEP_MULTILINGUAL_RERANK_MODEL
