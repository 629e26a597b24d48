"""A catalogue's "none of these".

A photo is accepted as work w where `evidence(similarity)[row, w] > threshold`. Similarities may
be kernel values, which are near 0 for wrong works, or cosines, which are not.
"""

import numpy as np

from siftlab.arrays import Array

#: The share of photos of unknown works that the threshold is meant to let through.
FALSE_ACCEPTS = 0.01
#: A row's chance level is the mean of its values at these ranks, the largest being rank 0. The
#: first few are passed over, as a photo may show several works.
CHANCE_RANKS = slice(3, 10)


def evidence(similarity: Array) -> Array:
    """How far each value stands above its row's chance level.

    A busy photo resembles every work a little more than a plain one does. A catalogue of ten
    works or fewer cannot show this level, so its values stay as they are.
    """
    if similarity.shape[1] <= CHANCE_RANKS.stop:
        return similarity
    largest = np.sort(np.partition(similarity, -CHANCE_RANKS.stop)[:, -CHANCE_RANKS.stop :])
    return similarity - largest[:, ::-1][:, CHANCE_RANKS].mean(axis=1, keepdims=True)


def fit_threshold(similarity: Array, truth: Array) -> float:
    """The threshold, from simulated views (rows) of the works numbered in `truth`.

    With its own work struck out, a view stands for a photo of an unknown work, and the threshold
    lies above nearly all of those. A few works say little about the unknown ones, so it also rises
    to just under the weakest views of known works. It never refuses more than a quarter of these,
    as it would where works are copies of each other, and it is never below 0.
    """
    own = np.arange(len(truth)), truth
    known = evidence(similarity)[own]
    threshold = _floor(known)
    if similarity.shape[1] > 1:
        others = similarity.astype(np.float64)
        others[own] = -np.inf
        threshold = max(threshold, _ceiling(evidence(others).max(axis=1)))
    found = known[known > 0]
    return min(threshold, 0.9 * float(np.quantile(found, 0.25))) if len(found) else threshold


def _ceiling(unknown: Array) -> float:
    """The value that `FALSE_ACCEPTS` of these exceed, by an exponential tail through two quantiles.

    The largest values themselves are too few to trust, and may come from look-alike works.
    """
    middle, high = np.quantile(unknown, [0.5, 0.85])
    return float(high + (high - middle) * np.log(0.15 / FALSE_ACCEPTS) / np.log(0.5 / 0.15))


def _floor(known: Array) -> float:
    """Four standard deviations under the mean, on a log scale: about the least of a true match."""
    logs = np.log(known[known > 0])
    return float(np.exp(logs.mean() - 4 * logs.std())) if len(logs) else 0.0
