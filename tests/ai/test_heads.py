import numpy as np
import pytest

from ai.heads import Head, fit_classifier, fit_score

POINTS = np.random.default_rng(0).normal(3, 1, size=(300, 3))


def test_a_classifier_labels_unseen_points_after_a_trip_through_its_file(tmp_path):
    labels = ["abc"[at] for at in POINTS.argmax(axis=1)]
    fit_classifier(POINTS, labels, penalty=0.1).save(tmp_path / "head.npz")

    head = Head.load(tmp_path / "head.npz")

    assert head.labels == ("a", "b", "c")
    assert head.chances(np.eye(3) * 2 + 2) == pytest.approx(np.eye(3), abs=0.01)


def test_a_score_recovers_the_line_that_made_its_values():
    head = fit_score(POINTS, POINTS @ [2, -1, 0] + 5, penalty=0.01)

    assert head.scores(np.array([[1, 1, 9]]))[0, 0] == pytest.approx(6, abs=0.01)
