"""The folds behind a quick cross-validation."""

from collections.abc import Iterator

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.folds import assign_folds

MOST_FOLDS = 5
ENOUGH_ROWS = 1000  # once this many have been held out, the other folds would add little


def fold_count(labels: Array) -> int:
    """No more folds than a class has rows: more would leave even classes uneven in each fold."""
    return int(np.clip(np.bincount(labels).max(), 2, MOST_FOLDS))


def held_out_folds(
    labels: Array, groups: Array, seed: int, testable: Array | bool = True
) -> Iterator[Array]:
    """Yield the rows to hold out, as masks. A fold that leaves one class to train on is skipped."""
    n_folds, count = fold_count(labels), 0
    folds = assign_folds(labels, groups, n_folds, np.random.default_rng(seed))
    for fold in range(n_folds):
        held = (folds == fold) & testable
        if count < ENOUGH_ROWS and held.any() and len(np.unique(labels[~held])) > 1:
            count += held.sum()
            yield held
