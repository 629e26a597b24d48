"""The folds behind a quick cross-validation."""

from collections.abc import Iterator

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.folds import assign_folds

FOLDS = 5
ENOUGH_ROWS = 1000  # once this many have been held out, the other folds would add little


def held_out_folds(
    labels: Array, groups: Array, seed: int, testable: Array | bool = True
) -> Iterator[Array]:
    """Yield the rows to hold out, as masks. A fold that leaves one class to train on is skipped."""
    folds, count = assign_folds(labels, groups, FOLDS, np.random.default_rng(seed)), 0
    for fold in range(FOLDS):
        held = (folds == fold) & testable
        if count < ENOUGH_ROWS and held.any() and len(np.unique(labels[~held])) > 1:
            count += held.sum()
            yield held
