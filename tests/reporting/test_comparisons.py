from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from siftlab.evaluation.comparisons import paired_difference


def outcome(truth, is_right, refused=False):
    best = np.where(is_right, truth, 99)
    predicted = np.where(refused, -1, best)
    return SimpleNamespace(rows=np.arange(len(truth)), truth=truth, best=best, predicted=predicted)


def difference(first, second, metric="accuracy", groups=None, ratio=1.0):
    groups = np.arange(len(first[0].rows)) if groups is None else groups
    return paired_difference(first, second, metric, groups=groups, test_ratio=ratio)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize(
    ("metric", "score"),
    [("accuracy", accuracy_score), ("mean_class_accuracy", balanced_accuracy_score)],
)
def test_repeats_give_the_corrected_resampled_interval(metric, score):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 2000, p=[0.7, 0.2, 0.1])
    first = [outcome(truth, rng.random(2000) < rate) for rate in (0.7, 0.8, 0.75, 0.85, 0.7)]
    second = [outcome(truth, rng.random(2000) < 0.7) for _ in first]
    gains = [
        score(truth, a.predicted) - score(truth, b.predicted)
        for a, b in zip(first, second, strict=True)
    ]
    scale = np.std(gains, ddof=1) * np.sqrt(1 / 5 + 2)
    expected = np.mean(gains), *stats.t.interval(0.95, 4, np.mean(gains), scale)
    assert difference(first, second, metric, ratio=2) == pytest.approx(expected)


def test_one_split_gives_the_interval_of_paired_proportions():
    truth, images = np.zeros(200, int), np.arange(200)
    first, second = outcome(truth, images >= 10), outcome(truth, images < 170)  # wins 30, loses 10
    margin = 1.96 * np.sqrt(30 + 10 + 1 - 20**2 / 200) / 200
    assert difference([first], [second]) == pytest.approx((0.1, 0.1 - margin, 0.1 + margin))
    # Testing the same images again, or copies of them, adds nothing.
    assert difference([first] * 9, [second] * 9) == pytest.approx(difference([first], [second]))
    twice = [[outcome(np.zeros(400, int), np.tile(o.best == 0, 2))] for o in (first, second)]
    assert difference(*twice, groups=np.tile(images, 2)).high == pytest.approx(0.1 + margin)


def test_methods_that_agree_keep_an_open_interval():
    same = [outcome(np.zeros(50, int), True)]
    assert difference(same, same) == pytest.approx((0, -1.96 / 50, 1.96 / 50))


def test_top1_ignores_refusals_and_unknown_works():
    truth = np.array([0, 1, 2, 3, -1])
    first, second = outcome(truth, truth >= 0, refused=True), outcome(truth, truth == 0)
    assert difference([first], [second], "top1_accuracy").mean == pytest.approx(0.75)
    strangers = outcome(np.full(5, -1), False)
    assert difference([first, strangers], [second, strangers], "top1_accuracy").mean == 0.75


def test_equal_methods_are_seldom_told_apart_on_overlapping_splits():
    """Each method has its own hard images, which a plain t-interval over repeats would miss."""
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(200):
        is_right, pairs = rng.random((2, 300)) < 0.7, []
        for _ in range(10):
            rows = rng.permutation(300)[:240]
            pairs.append([outcome(np.zeros(240, int), right[rows]) for right in is_right])
            pairs[-1][0].rows = pairs[-1][1].rows = rows
        found = difference(*zip(*pairs, strict=True), groups=np.arange(300), ratio=4)
        alarms += not found.low <= 0 <= found.high
    assert alarms <= 10
