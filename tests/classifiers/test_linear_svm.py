"""Both solvers of the linear SVM against scikit-learn's LinearSVC and the optimality conditions."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from siftlab.classifiers import linear_svm, svm_descent, svm_newton
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")


def image_like(rows, width, classes, seed=0):
    """Non-negative unit vectors around class centres, in classes of unequal size."""
    random = np.random.default_rng(seed)
    labels = np.r_[np.arange(classes), (classes * random.random(rows - classes) ** 2).astype(int)]
    values = np.abs(random.random((classes, width))[labels] + random.normal(size=(rows, width)))
    return (values / np.linalg.norm(values, axis=1, keepdims=True)).astype(np.float32), labels


def training(values, labels, classes=None):
    vectors = values if isinstance(values, Vectors) else Vectors.of(values)
    return Training(vectors, labels, classes or labels.max() + 1, np.arange(len(labels)))


def fit(data, C=5, class_weight="none", threads=1):
    return linear_svm.fit(data, seed=0, threads=threads, C=C, class_weight=class_weight)


def oracle_scores(values, labels, test, C, costs=None):
    def one(label):
        peer = LinearSVC(C=C, dual=False, tol=1e-10, max_iter=10_000)
        return peer.fit(values.astype(float), labels == label, costs).decision_function(test)

    return np.column_stack([one(label) for label in np.unique(labels)])


@pytest.fixture(params=["newton", "descent"])
def solver(request, monkeypatch):
    monkeypatch.setattr(svm_newton, "FIRST_NEGATIVES", 10)  # so that working sets must grow
    if request.param == "descent":
        monkeypatch.setattr(linear_svm, "MAX_GRAM_ROWS", 0)
        monkeypatch.setattr(svm_descent, "TOLERANCE", 1e-3)  # to show that the optimum is the same
        monkeypatch.setattr(svm_descent, "BLOCK_VALUES", 20_000)


@pytest.mark.parametrize(
    ("rows", "width", "classes", "C"),
    [
        (200, 400, 8, 5),
        (200, 400, 8, 100),
        (200, 400, 2, 5),
        (200, 400, 3, 0.001),
        (150, 60, 50, 5),
        (600, 6, 3, 5),
        (400, 20, 4, 100),
    ],
)
def test_scores_are_linear_svcs(solver, rows, width, classes, C):
    values, labels = image_like(rows + 100, width, classes)
    train, labels, test = values[:rows], labels[:rows], values[rows:]
    found = linear_svm.decide(fit(training(train, labels), C), Vectors.of(test))
    expected = oracle_scores(train, labels, test, C)
    np.testing.assert_allclose(found.scores, expected, atol=5e-3)
    assert np.mean(found.scores.argmax(axis=1) == expected.argmax(axis=1)) >= 0.99
    np.testing.assert_array_equal(found.votes, found.scores > 0)


@pytest.mark.parametrize("classes", [2, 10, 200])
def test_both_solvers_predict_alike_at_their_own_tolerances(classes, monkeypatch):
    values, labels = image_like(1000, 700, classes)
    data, test = training(values[:500], labels[:500]), Vectors.of(values[500:])
    newton = linear_svm.decide(fit(data), test).scores
    monkeypatch.setattr(linear_svm, "DESCENT_ROWS", -np.inf)
    descent = linear_svm.decide(fit(data), test).scores
    assert 0 < np.abs(newton - descent).max() < 0.01
    assert np.mean(newton.argmax(axis=1) == descent.argmax(axis=1)) >= 0.99


def test_exact_steps_reach_the_optimum_when_quick_ones_give_up(monkeypatch):
    monkeypatch.setattr(svm_newton, "QUICK_STEPS", 0)
    values, labels = image_like(400, 10, 3)
    scores = linear_svm.decide(fit(training(values, labels), 100), Vectors.of(values)).scores
    np.testing.assert_allclose(scores, oracle_scores(values, labels, values, 100), atol=5e-3)


def test_balanced_costs_give_every_class_the_same_total(solver):
    values, labels = image_like(200, 50, 5)
    costs = 200 / 5 / np.bincount(labels)[labels]
    state = fit(training(values, labels), class_weight="balanced")
    scores = linear_svm.decide(state, Vectors.of(values)).scores
    np.testing.assert_allclose(scores, oracle_scores(values, labels, values, 5, costs), atol=5e-3)


def test_copies_with_other_labels_and_zero_rows_are_fitted(solver):
    values, labels = image_like(60, 100, 3)
    values = np.vstack([values, values[:20], np.zeros((5, 100), np.float32)])
    labels = np.r_[labels, (labels[:20] + 1) % 3, 0, 1, 2, 0, 1]
    scores = linear_svm.decide(fit(training(values, labels)), Vectors.of(values)).scores
    np.testing.assert_allclose(scores, oracle_scores(values, labels, values, 5), atol=5e-3)


def test_a_huge_cost_gives_the_hard_margin(solver):
    values, labels = image_like(80, 200, 3)
    scores = linear_svm.decide(fit(training(values, labels), 1e12), Vectors.of(values)).scores
    margins = np.where(labels[:, None] == np.arange(3), scores, -scores)
    np.testing.assert_allclose(margins.min(axis=0), 1, atol=2e-3)


@pytest.mark.parametrize("present", [[2], [1, 3], [0, 1, 3]])
def test_a_class_with_no_training_row_ranks_last(solver, present):
    values, labels = image_like(40, 200, len(present))
    labels = np.array(present)[labels]
    found = linear_svm.decide(fit(training(values, labels, 5), 100), Vectors.of(values))
    np.testing.assert_array_equal(found.scores.argmax(axis=1), labels)
    absent = np.delete(found.scores, present, axis=1)
    assert (absent.max(axis=1) < np.minimum(found.scores[:, present].min(axis=1), 0)).all()


def test_threads_change_nothing(solver):
    data = training(*image_like(300, 80, 7))
    one, three = fit(data), fit(data, threads=3)
    for name in one:
        np.testing.assert_array_equal(one[name], three[name])


def test_a_rows_scores_do_not_depend_on_its_batch():
    values, labels = image_like(50, 3001, 5)
    state, vectors = fit(training(values, labels)), Vectors.of(values)
    alone = [linear_svm.decide(state, vectors.take(np.array([row]))).scores for row in range(50)]
    np.testing.assert_array_equal(np.vstack(alone), linear_svm.decide(state, vectors).scores)


def test_holdout_from_stored_grams_reads_no_vector(monkeypatch):
    monkeypatch.setattr(svm_newton, "TEST_ROWS", 16)
    (first, labels), (second, _) = image_like(150, 90, 4), image_like(150, 30, 4, seed=1)
    pairs = [(first, 0.7), (second, 0.3)]
    plain = Vectors([Part(*pair) for pair in pairs], np.arange(150))
    hidden = [Part(np.nan * part, weight, {"linear": part @ part.T}) for part, weight in pairs]
    found, expected = (
        linear_svm.holdout(
            training(vectors.take(slice(100)), labels[:100]),
            vectors.take(slice(100, None)),
            seed=0,
            threads=1,
            C=5,
            class_weight="none",
        )
        for vectors in (Vectors(hidden, plain.rows), plain)
    )
    assert np.isfinite(found.scores).all()
    np.testing.assert_allclose(found.scores, expected.scores, atol=1e-3)


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [(9, {"C": 0}, "positive"), (9, {"class_weight": "even"}, "even"), (0, {}, "no training")],
)
def test_bad_input_is_named(rows, settings, cause):
    with pytest.raises(InputError, match=cause):
        fit(training(*image_like(9, 4, 3)).take(np.arange(rows)), **settings)


def test_importing_it_loads_no_slow_library():
    code = "import sys, siftlab.classifiers.linear_svm; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy", "sklearn"} & set(loaded)
