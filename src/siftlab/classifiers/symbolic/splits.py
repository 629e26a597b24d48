"""How C4.5 chooses the test at a node (Quinlan, 1993, with the charge for a cut of 1996)."""

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.symbolic.table import Table
from siftlab.jit import kernel

SAME_VALUE = 1e-5  # no cut falls between values this close
SAME_GAIN = 1e-6  # gains this close are a tie, which the first candidate wins
NEAR_AVERAGE = 1e-3  # a gain this far below the average still counts as average


def best_split(
    table: Table, order: Array, labels: Array, counts: Array, least: float
) -> tuple[int, int] | None:
    """The feature to test and the number of rows below its cut, if any test gains.

    `order` holds the node's rows sorted by each feature, `counts` their classes, and `least` is
    the fewest rows that a side may have. Among the features of at least average gain, the one
    with the best gain ratio wins.
    """
    gains, sizes = np.zeros(len(order)), np.zeros(len(order), np.int64)
    _best_cuts(table.columns, order, labels, counts, least, table.log2, gains, sizes)
    features = np.flatnonzero(gains > SAME_GAIN)
    if not len(features):
        return None
    gains, share = gains[features], sizes[features] / order.shape[1]
    ratios = gains / -(share * np.log2(share) + (1 - share) * np.log2(1 - share))
    ratios[gains < gains.mean() - NEAR_AVERAGE] = -1
    feature = int(features[np.argmax(ratios >= ratios.max() - SAME_GAIN)])
    return feature, int(sizes[feature])


@kernel()
def _best_cuts(
    columns: Array,
    order: Array,
    labels: Array,
    counts: Array,
    least: float,
    log2: Array,
    gains: Array,
    sizes: Array,
) -> None:
    """For each feature, the best information gain less log2(cuts) / n, and the rows below it.

    n rows with class counts c hold n log n − Σ c log c bits. As the cut passes a row, only that
    row's class changes its terms, so a step costs the same for any number of classes.
    """
    size = order.shape[1]
    class_terms = 0.0
    for count in counts:
        class_terms += count * log2[count]
    bits_before = size * log2[size] - class_terms
    below = np.empty(len(counts), np.int64)
    for feature in range(len(order)):
        for label in range(len(counts)):
            below[label] = 0
        terms, best_saving, cuts = class_terms, 0.0, 0
        for n_below in range(1, size):
            row, n_above = order[feature, n_below - 1], size - n_below
            low = below[labels[row]]
            high = counts[labels[row]] - low
            terms += (low + 1) * log2[low + 1] - low * log2[low]
            terms += (high - 1) * log2[high - 1] - high * log2[high]
            below[labels[row]] = low + 1
            distinct = (
                columns[feature, row] + SAME_VALUE < columns[feature, order[feature, n_below]]
            )
            if distinct and n_below >= least and n_above >= least:
                cuts += 1
                saving = bits_before - (n_below * log2[n_below] + n_above * log2[n_above] - terms)
                if saving > best_saving + SAME_GAIN * size:
                    best_saving, sizes[feature] = saving, n_below
        gains[feature] = (best_saving - log2[cuts]) / size
