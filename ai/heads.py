"""A small linear head over a frozen model's features: fitted with NumPy, and kept in a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

STEPS = 600


@dataclass(frozen=True, eq=False)
class Head:
    """`weights` has a row for each feature and a column for each label."""

    labels: tuple[str, ...]
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(tuple(stored["labels"].tolist()), stored["weights"], stored["bias"])

    def save(self, path: Path) -> None:
        weights, bias = self.weights.astype(np.float32), self.bias.astype(np.float32)
        np.savez_compressed(path, labels=np.array(self.labels), weights=weights, bias=bias)

    def scores(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.bias

    def chances(self, features: np.ndarray) -> np.ndarray:
        """Of a classifier: for each row, the probability of each label."""
        return _softmax(self.scores(features))


def fit_classifier(features: np.ndarray, labels: Sequence[str], *, penalty: float) -> Head:
    """Logistic regression, by accelerated gradient descent. A larger `penalty` is more wary."""
    names = tuple(sorted(set(labels)))
    wanted = np.eye(len(names))[[names.index(label) for label in labels]]
    mean = features.mean(axis=0)
    rows = np.column_stack([features - mean, np.ones(len(features))])
    shrinking = np.append(np.full(len(mean), penalty), 0)[:, None]
    step = 1 / (np.linalg.norm(rows, 2) ** 2 / 2 + penalty)
    weights = ahead = np.zeros((rows.shape[1], len(names)))
    for done in range(STEPS):
        slope = rows.T @ (_softmax(rows @ ahead) - wanted) + shrinking * ahead
        weights, before = ahead - step * slope, weights
        ahead = weights + done / (done + 3) * (weights - before)
    return Head(names, weights[:-1], weights[-1] - mean @ weights[:-1])


def fit_score(features: np.ndarray, values: np.ndarray, *, penalty: float) -> Head:
    """Ridge regression. The head's one label is `score`."""
    mean = features.mean(axis=0)
    rows = features - mean
    weights = np.linalg.solve(rows.T @ rows + penalty * np.eye(len(mean)), rows.T @ values)[:, None]
    return Head(("score",), weights, np.mean(values) - mean @ weights)


def _softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
