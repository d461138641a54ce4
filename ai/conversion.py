"""A BERT or RoBERTa checkpoint as an ONNX graph with 8-bit weights, made without PyTorch.

The graph reads one unpadded text, so it needs no attention mask.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

# The position of a text's first token, in each family that can be converted.
FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
FUSED = "com.microsoft"  # onnxruntime's own operators
ROWS_AT_ONCE = 8192


def convert(config_file: Path, checkpoint: Path, target: Path) -> None:
    """A classifier gives its logits, and any other model a state for each token."""
    config = json.loads(config_file.read_text())
    if config.get("model_type") not in FIRST_POSITION or config.get("hidden_act") != "gelu":
        raise ValueError("It has no ONNX weights, and only BERT and RoBERTa can be converted.")
    with safe_open(checkpoint, framework="numpy") as tensors:
        onnx.save(_Graph(config, tensors).model(), target)


def _quantised(weights: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """Bytes, and a scale for each of their columns (axis 0) or rows (axis 1)."""
    weights = weights.astype(np.float32)
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-8) / 127
    return np.round(weights / scales).astype(np.int8), scales


class _Graph:
    """Each method adds nodes, and returns the name of what they put out."""

    def __init__(self, config: dict[str, Any], tensors: Any) -> None:
        self._config, self._tensors = config, tensors
        stored = tensors.keys()
        self._keys = {key.removeprefix("bert.").removeprefix("roberta."): key for key in stored}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        classifies = any(key.startswith("classifier.") for key in self._keys)
        states, layers = self._embedded(), self._config["num_hidden_layers"]
        for layer in range(layers):
            # A classifier reads only the first token, so the last layer can leave out the rest.
            asking = self._first_token(states) if classifies and layer == layers - 1 else states
            states = self._layer(f"encoder.layer.{layer}", asking, states)
        output = self._logits(states) if classifies else states
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "token_type_ids")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _embedded(self) -> str:
        first = FIRST_POSITION[self._config["model_type"]]
        table = self._constant(self._tensor("embeddings.position_embeddings.weight")[first:])
        length = self._node("Shape", "input_ids", start=1)
        positions = self._node("Slice", table, self._constant(np.array([0])), length)
        kinds = self._weights("embeddings.token_type_embeddings.weight")
        places = self._node("Add", self._node("Gather", kinds, "token_type_ids"), positions)
        return self._normalised("embeddings.LayerNorm", self._words(), places)

    def _words(self) -> str:
        """A piece at a time: a multilingual vocabulary is 380 MB before it is quantised."""
        table = self._tensors.get_slice(self._keys["embeddings.word_embeddings.weight"])
        size = table.get_shape()[0]
        pieces = [
            _quantised(table[at : min(at + ROWS_AT_ONCE, size)], axis=1)
            for at in range(0, size, ROWS_AT_ONCE)
        ]
        rows, scales = (
            self._node("Gather", self._constant(np.concatenate(parts)), "input_ids")
            for parts in zip(*pieces, strict=True)
        )
        return self._node("Mul", self._node("Cast", rows, to=TensorProto.FLOAT), scales)

    def _layer(self, name: str, asking: str, states: str) -> str:
        attended = self._node(
            "MultiHeadAttention",
            self._dense(f"{name}.attention.self.query", asking),
            self._dense(f"{name}.attention.self.key", states),
            self._dense(f"{name}.attention.self.value", states),
            domain=FUSED,
            num_heads=self._config["num_attention_heads"],
        )
        attended = self._dense(f"{name}.attention.output.dense", attended)
        states = self._normalised(f"{name}.attention.output.LayerNorm", attended, asking)
        wide = self._node("Gelu", self._dense(f"{name}.intermediate.dense", states), domain=FUSED)
        narrow = self._dense(f"{name}.output.dense", wide)
        return self._normalised(f"{name}.output.LayerNorm", narrow, states)

    def _logits(self, state: str) -> str:
        is_bert = "classifier.weight" in self._keys
        pooled = self._dense("pooler.dense" if is_bert else "classifier.dense", state)
        return self._dense(
            "classifier" if is_bert else "classifier.out_proj", self._node("Tanh", pooled)
        )

    def _first_token(self, states: str) -> str:
        return self._node("Gather", states, self._constant(np.array([0])), axis=1)

    def _dense(self, name: str, states: str) -> str:
        weights, scales = _quantised(self._tensor(f"{name}.weight").T, axis=0)
        inputs = [self._constant(weights), self._constant(scales[0]), ""]
        bias = self._weights(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", states, *inputs, bias, domain=FUSED)

    def _normalised(self, name: str, states: str, skipped: str) -> str:
        return self._node(
            "LayerNormalization",
            self._node("Add", states, skipped),
            self._weights(f"{name}.weight"),
            self._weights(f"{name}.bias"),
            epsilon=self._config["layer_norm_eps"],
        )

    def _tensor(self, name: str) -> np.ndarray:
        return self._tensors.get_tensor(self._keys[name]).astype(np.float32)

    def _weights(self, name: str) -> str:
        return self._constant(self._tensor(name))

    def _constant(self, values: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
