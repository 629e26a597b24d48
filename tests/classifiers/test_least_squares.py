import numpy as np
import pytest
from sklearn.linear_model import Ridge

from siftlab.classifiers import least_squares
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Part, Vectors


@pytest.mark.parametrize("route", ["direct", "steps", "stored"])
@pytest.mark.parametrize("class_weight", ["none", "balanced"])
@pytest.mark.parametrize(("sizes", "width"), [([5, 20], 8), ([4, 0, 9, 17], 100)])
def test_scores_are_scikit_learns_ridge_regression(monkeypatch, sizes, width, class_weight, route):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    count, classes = len(labels), np.unique(labels)
    values = np.random.default_rng(0).normal(0.1, width**-0.5, (count + 10, width)).astype("f4")
    with_bias = np.column_stack([values, np.ones(len(values))])
    costs = count / len(classes) / np.take(sizes, labels) if class_weight == "balanced" else None
    oracle = Ridge(alpha=1 / (2 * 10), fit_intercept=False)
    oracle.fit(with_bias[:count], np.where(labels[:, None] == classes, 1, -1), sample_weight=costs)

    if route == "steps":
        monkeypatch.setattr(least_squares, "MAX_GRAM_ROWS", 0)
    grams = {"linear": values @ values.T} if route == "stored" else {}
    vectors = Vectors([Part(values, grams=grams)], np.arange(len(values)))
    data = Training(vectors.take(slice(count)), labels, len(sizes), np.arange(count))
    settings = {"seed": 0, "threads": 1, "C": 10, "class_weight": class_weight}
    scores = least_squares.holdout(data, vectors.take(slice(count, None)), **settings).scores

    expected = oracle.predict(with_bias[count:])
    np.testing.assert_allclose(
        scores[:, classes], expected, atol=5e-3 if route == "steps" else 1e-4
    )
    assert set(scores.argmax(axis=1)) <= set(classes)


def test_copies_with_two_labels_survive_any_cost():
    values = np.repeat(np.random.default_rng(0).random((2, 30), np.float32), 20, axis=0)
    data = Training(Vectors.of(values), np.repeat([0, 1], [25, 15]), 2, np.arange(40))
    state = least_squares.fit(data, seed=0, threads=1, C=1e12, class_weight="none")
    scores = least_squares.decide(state, data.vectors).scores
    np.testing.assert_allclose(scores[[0, -1], 0], [1, -0.5], atol=0.05)
