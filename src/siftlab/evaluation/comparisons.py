"""The difference between two methods that met the same splits, with a 95% interval.

Repeats are not independent, since they share training images and test images, so the usual
s / sqrt(J) would shrink to nothing with enough of them. The interval is the wider of two:

    over repeats  t · s · sqrt(1 / J + tested / trained), the corrected resampled t-interval
    over images   1.96 standard errors, each group counting once however often it is tested

The second is all there is for one split, and holds where every repeat tests the same images.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.evaluation.outcome import Outcome

_NORMAL_QUANTILE = 1.96


class Difference(NamedTuple):
    """A mean difference and the ends of its interval, as fractions."""

    mean: float
    low: float
    high: float


def paired_difference(
    first: Sequence[Outcome],
    second: Sequence[Outcome],
    metric: str,
    *,
    groups: Array,
    test_ratio: float,
) -> Difference:
    """`first` less `second`, an outcome of each for every repeat.

    `metric` is accuracy, mean_class_accuracy or top1_accuracy. `groups` has the group of each image
    in the manifest, and `test_ratio` is a split's test images over its training images.
    """
    if metric == "top1_accuracy":  # a repeat may have left out every work that has a photo
        first, second = ([o for o in side if (o.truth >= 0).any()] for side in (first, second))
    gains = [
        _hits(ours, metric) - _hits(theirs, metric)
        for ours, theirs in zip(first, second, strict=True)
    ]
    weights = [_weights(outcome, metric) for outcome in first]
    by_repeat = np.array([weight @ gain for weight, gain in zip(weights, gains, strict=True)])
    mean = float(by_repeat.mean())

    weight = np.concatenate(weights) / len(first)
    owners = groups[np.concatenate([outcome.rows for outcome in first])]
    residuals = np.bincount(owners, weight * (np.concatenate(gains) - mean))
    # One imagined disagreement keeps the interval open where the methods never differ.
    variance = float(residuals @ residuals + np.count_nonzero(np.bincount(owners, weight)) ** -2.0)
    margin = max(_NORMAL_QUANTILE * variance**0.5, _margin_over_repeats(by_repeat, test_ratio))
    return Difference(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


def _hits(outcome: Outcome, metric: str) -> Array:
    answers = outcome.best if metric == "top1_accuracy" else outcome.predicted
    return (answers == outcome.truth).astype(float)


def _weights(outcome: Outcome, metric: str) -> Array:
    """What each test image counts for in the metric; they sum to 1."""
    classes = outcome.truth + 1  # 0 is "none of these"
    weights = {
        "accuracy": np.ones(len(classes)),
        "mean_class_accuracy": 1 / np.bincount(classes)[classes],
        "top1_accuracy": classes > 0,
    }[metric]
    return weights / weights.sum()


def _margin_over_repeats(differences: Array, test_ratio: float) -> float:
    count = len(differences)
    if count < 2:
        return 0.0
    from scipy.special import stdtrit

    error = differences.std(ddof=1) * (1 / count + test_ratio) ** 0.5
    return float(stdtrit(count - 1, 0.975) * error)
