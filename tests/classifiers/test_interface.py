"""Every classifier in algorithms.yaml meets classifiers/interface.py."""

import subprocess
import sys

import numpy as np
import pytest

from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.methods.algorithms import algorithms
from siftlab.storage import load_arrays, save_arrays

CLASSIFIERS = algorithms()["classifier"]
each_kind = pytest.mark.parametrize("kind", CLASSIFIERS)


def histograms(sizes, width=12, seed=0):
    """Unit rows, none negative, in which each class raises its own sixth of the columns."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(seed).random((len(labels), width))
    values += 4 * (np.arange(width) * 6 // width == labels[:, None])
    return (values / np.linalg.norm(values, axis=1, keepdims=True)).astype(np.float32), labels


def training(values, labels, n_classes=3):
    return Training(Vectors.of(values), labels, n_classes, np.arange(len(labels)))


def settings(kind, threads=1):
    """The defaults, on a smaller grid."""
    chosen = CLASSIFIERS[kind].defaults | {"seed": 0, "threads": threads}
    if "tune" in chosen:
        ends = {name: [tried[0], tried[-1]] for name, tried in chosen["tune"].items()}
        chosen |= {"tune": ends, "folds": 3}
    return chosen


def decided(kind, data, test, threads=1):
    module = CLASSIFIERS[kind].load()
    decision = module.decide(module.fit(data, **settings(kind, threads)), Vectors.of(test))
    assert decision.scores.shape == decision.votes.shape == (len(test), data.n_classes)
    assert np.isfinite(decision.scores).all()
    assert decision.votes.dtype == bool
    return decision


def is_right(answers, truth):
    """RIPPER's thresholds touch its training values, which loses it a few rows."""
    return np.mean(answers == truth) >= 0.8


@each_kind
@pytest.mark.parametrize(
    ("width", "dtype"), [(12, np.float32), (12, np.float16), (21_504, np.float16)]
)
def test_learns_plain_classes(kind, width, dtype):
    values, labels = histograms([15, 20, 30], width)
    test, truth = histograms([10, 10, 10], width, seed=1)
    decision = decided(kind, training(values.astype(dtype), labels), test.astype(dtype))
    assert is_right(decision.scores.argmax(1), truth)
    assert is_right(decision.votes, truth[:, None] == np.arange(3))


@each_kind
def test_a_class_with_no_row_never_votes_and_ranks_last(kind):
    test, _ = histograms([3, 3, 3], seed=1)
    decision = decided(kind, training(*histograms([12, 0, 12])), test)
    assert not decision.votes[:, 1].any()
    assert (decision.scores[:, 1] < decision.scores[:, [0, 2]].min(1)).all()


@each_kind
def test_a_class_of_one_row_does_not_disturb_the_others(kind):
    test, truth = histograms([10, 0, 10], seed=1)
    decision = decided(kind, training(*histograms([20, 1, 20])), test)
    assert is_right(decision.scores.argmax(1), truth)


@each_kind
@pytest.mark.parametrize("sizes", [[1, 1, 1], [0, 6, 0], [0, 1, 0]])
def test_the_smallest_training_sets_get_an_answer(kind, sizes):
    values, labels = histograms(sizes)
    assert set(decided(kind, training(values, labels), values).scores.argmax(1)) <= set(labels)


@each_kind
def test_constant_columns_are_harmless(kind):
    (values, labels), (test, truth) = histograms([15, 20, 30]), histograms([10, 10, 10], seed=1)
    values[:, -3:] = test[:, -3:] = [0, 0.1, 0.3]
    assert is_right(decided(kind, training(values, labels), test).scores.argmax(1), truth)


@each_kind
@pytest.mark.parametrize("width", [4, 1100])
def test_rows_of_zeros_all_get_one_answer(kind, width):
    zeros = np.zeros((12, width), np.float32)
    scores = decided(kind, training(zeros, np.arange(12) % 3), zeros).scores
    assert np.allclose(scores, scores[0])


@each_kind
def test_threads_change_nothing(kind):
    data, (test, _) = training(*histograms([6, 9, 12])), histograms([4, 4, 4], seed=1)
    one, two = (decided(kind, data, test, threads) for threads in (1, 2))
    assert np.array_equal(one.scores, two.scores)


@each_kind
def test_the_state_survives_a_file(kind, tmp_path):
    module, data = CLASSIFIERS[kind].load(), training(*histograms([6, 9, 12]))
    state = module.fit(data, **settings(kind))
    save_arrays(tmp_path / "state.npz", state)
    loaded = load_arrays(tmp_path / "state.npz")
    before, after = (module.decide(one, data.vectors).scores for one in (state, loaded))
    assert np.array_equal(before, after)


@each_kind
@pytest.mark.parametrize("width", [12, 1200])
def test_holdout_is_fit_and_then_decide(kind, width):
    module = CLASSIFIERS[kind].load()
    if not hasattr(module, "holdout"):
        return
    values, labels = histograms([12, 15, 18], width)
    grams = {"linear": values @ values.T}
    everything = Vectors([Part(values, grams=grams)], np.arange(len(values)))
    held = np.arange(len(values)) % 3 == 0
    data = Training(everything, labels, 3, np.arange(len(values))).take(~held)
    short = module.holdout(data, everything.take(held), **settings(kind))
    long = decided(kind, training(values[~held], labels[~held]), values[held])
    assert short.scores == pytest.approx(long.scores, abs=0.02)
    assert np.array_equal(short.votes, long.votes)


def test_no_module_imports_the_slow_libraries():
    modules = ", ".join(algorithm.module for algorithm in CLASSIFIERS.values())
    check = f"import sys, {modules}; assert not {{'sklearn', 'pandas'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
