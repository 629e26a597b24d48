import numpy as np
import pytest

from siftlab.classifiers.vectors import Vectors
from siftlab.evaluation.metrics import class_metrics
from siftlab.methods.classifying import Lesson, decide, fit, hold_out
from siftlab.methods.items import Item
from siftlab.methods.resolve import resolve_one


def _problem(sizes, seed=0):
    """Long, noisy vectors: an SVM separates the training rows whatever their weights."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(len(sizes), 2000))

    def draw(counts):
        labels = np.repeat(np.arange(len(counts)), counts)
        rows = centres[labels] + 4 * rng.normal(size=(len(labels), 2000))
        return Vectors.of((rows / np.linalg.norm(rows, axis=1)[:, None]).astype("f4")), labels

    vectors, labels = draw(sizes)
    rows = np.arange(len(labels))
    lesson = Lesson.of(vectors, list(map(Item, rows)), labels, rows, len(sizes), rows)
    return lesson, *draw([40] * len(sizes))


def _method(class_weight):
    return resolve_one("fscspm", {"fscspm": {"classifier": {"class_weight": class_weight}}})


@pytest.mark.parametrize("sizes", [[60, 3], [50, 50, 12, 3]])
def test_rare_classes_are_found(sizes):
    lesson, test, truth = _problem(sizes)
    accuracy = {}
    for weight in ("none", "balanced"):
        scores = hold_out(_method(weight), lesson, test, seed=0, threads=1).decision.scores
        accuracy[weight] = class_metrics(truth, scores.argmax(axis=1))["mean_class_accuracy"]
    assert accuracy["none"] < 0.8
    assert accuracy["balanced"] > 0.95


def test_a_fitted_state_answers_as_a_holdout():
    (lesson, test, _), method = _problem([30, 8, 1]), _method("balanced")
    fitted = decide(method, fit(method, lesson, seed=0, threads=1), test)
    held = hold_out(method, lesson, test, seed=0, threads=1)
    np.testing.assert_allclose(fitted.decision.scores, held.decision.scores, atol=1e-5)


@pytest.mark.parametrize("sizes", [[10, 10, 9], [2, 1]])
def test_even_or_single_images_get_no_offset(sizes):
    states = fit(_method("balanced"), _problem(sizes)[0], seed=0, threads=1)
    assert not np.any(states.get("balance", {}).get("offsets", 0))
