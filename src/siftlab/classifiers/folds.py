"""Cross-validation folds that spread each class evenly and keep groups whole."""

import heapq

import numpy as np

from siftlab.arrays import Array


def assign_folds(labels: Array, groups: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """The fold number of each row.

    Class by class, each group goes to the fold with the fewest rows of that class, and among
    those to the smallest. So a class with fewer groups than folds has each in a fold of its own,
    and a fold stays empty only if there are fewer groups than folds in all. A group that mixes
    classes counts towards its rarest one.
    """
    if n_folds < 2:
        raise ValueError(f"n_folds must be at least 2, not {n_folds}")
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    _, class_of_row, class_sizes = np.unique(labels, return_inverse=True, return_counts=True)
    rarity_rank = np.argsort(np.argsort(class_sizes, kind="stable"))
    stratum = np.full(len(sizes), len(class_sizes))
    np.minimum.at(stratum, group_of_row, rarity_rank[class_of_row])

    # Large groups go first, so that the small ones can even out what they leave.
    order = np.lexsort((rng.permutation(len(sizes)), -sizes, stratum))
    fold_of_group = np.empty(len(sizes), np.int64)
    loads = [(0, 0, fold) for fold in range(n_folds)]  # rows of this class, all rows, fold
    for members in np.split(order, np.flatnonzero(np.diff(stratum[order])) + 1):
        loads = sorted((0, total, fold) for _, total, fold in loads)
        for group, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
            own, total, fold = loads[0]
            heapq.heapreplace(loads, (own + size, total + size, fold))
            fold_of_group[group] = fold
    return fold_of_group[group_of_row]
