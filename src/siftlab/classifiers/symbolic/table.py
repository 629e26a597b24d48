"""Training rows, sorted once by every feature, so that no search for a cut sorts again."""

from functools import cached_property

import numpy as np

from siftlab.arrays import Array


class Table:
    def __init__(self, values: Array) -> None:
        self.columns = np.ascontiguousarray(values.T, np.float64)  # features x rows
        self.order = np.argsort(self.columns, axis=1).astype(np.uint32)  # rows, by rising value
        #: log2 of every count of rows that can arise; 0 for none, as in 0 · log 0.
        self.log2 = np.log2(np.maximum(np.arange(len(values) + 2), 1))

    @cached_property
    def sorted_columns(self) -> Array:
        return np.take_along_axis(self.columns, self.order, axis=1)

    @cached_property
    def n_conditions(self) -> int:
        """How many conditions a rule can choose from: two for each distinct value."""
        return 2 * (int(np.count_nonzero(np.diff(self.sorted_columns))) + len(self.columns))


def least_side(n_rows: int, n_classes: int, floor: int) -> float:
    """C4.5's fewest rows on a side of a cut: a tenth of an average class, up to 25."""
    return float(max(floor, min(0.1 * n_rows / n_classes, 25)))
