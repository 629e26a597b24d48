"""A catalogue's "none of these"."""

import numpy as np

from siftlab.arrays import Array


def evidence(similarity: Array) -> Array:
    """What is compared with the threshold."""
    return similarity


def fit_threshold(similarity: Array, truth: Array) -> float:
    """The level that a view's best wrong work seldom exceeds."""
    wrong = np.array(similarity)
    wrong[np.arange(len(truth)), truth] = 0
    return float(np.quantile(wrong.max(axis=1), 0.95))
