"""Growing one rule by FOIL gain, which RIPPER and Ridor share. Sets of rows are boolean masks."""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.symbolic.model import AT_LEAST, AT_MOST, Condition
from siftlab.classifiers.symbolic.table import Table
from siftlab.jit import kernel


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    covered: Array  # among all rows of the table


class Cut(NamedTuple):
    """A condition whose threshold is still open: it lies between two neighbouring values."""

    feature: int
    operator: int
    inside: float
    outside: float


def empty_rule(table: Table) -> Rule:
    return Rule((), np.ones(table.columns.shape[1], bool))


def extend(table: Table, rule: Rule, condition: Condition) -> Rule:
    meets = condition.holds(table.columns[condition.feature])
    return Rule((*rule.conditions, condition), rule.covered & meets)


def count(rows: Array) -> int:
    return int(np.count_nonzero(rows))


def grow_and_prune_sets(
    rows: Array, positive: Array, folds: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Split rows at random, with one in `folds` of each side held back for pruning."""
    held = np.zeros(len(rows), bool)
    for side in (rows & positive, rows & ~positive):
        members = side.nonzero()[0]
        rng.shuffle(members)
        held[members[: len(members) // folds]] = True
    return rows & ~held, held


class Grower:
    """Finds one condition after another, on the rows that the rule so far covers."""

    def __init__(self, table: Table, positive: Array) -> None:
        self._table, self._positive = table, positive
        self._order, self._size = table.order, len(positive)
        self._space = np.empty((len(table.order), len(positive) + 1), np.uint32)

    def best_cut(self, rows: Array, least: float, smoothing: int) -> Cut | None:
        """The cut of highest gain with `least` rows on each side. `rows` shrinks call by call."""
        size, positives = count(rows), count(rows & self._positive)
        if not 0 < positives < size:
            return None
        _keep(self._order, self._size, rows, self._space)
        self._order, self._size = self._space, size
        columns, log2 = self._table.columns, self._table.log2
        feature, operator, n_below = _best_cut(
            columns, self._space, size, self._positive, positives, least, smoothing, log2
        )
        if feature < 0:
            return None
        low, high = columns[feature][self._space[feature, n_below - 1 : n_below + 1]].tolist()
        inside, outside = (low, high) if operator == AT_MOST else (high, low)
        return Cut(feature, operator, inside, outside)


@kernel()
def _keep(order: Array, size: int, rows: Array, kept: Array) -> None:
    """Copy the chosen rows among the first `size` of each feature; `kept` may be `order`.

    Every row is written and only a chosen one is stepped past, which spares a branch that no
    processor could predict, and needs one spare place at the end.
    """
    for feature in range(len(order)):
        source, target, n_kept = order[feature], kept[feature], np.uint64(0)
        for place in range(size):
            row = source[place]
            target[n_kept] = row
            n_kept += np.uint64(rows[row])


@kernel()
def _best_cut(
    columns: Array,
    order: Array,
    size: int,
    positive: Array,
    positives: int,
    least: float,
    smoothing: int,
    log2: Array,
) -> tuple[int, int, int]:
    """The feature (or −1), operator and rows below the cut that maximise FOIL's gain.

    A condition that keeps t rows, p of them positive, gains p · (log2((p + s) / (t + s)) − the
    same before it), where s is the smoothing.
    """
    before = log2[positives + smoothing] - log2[size + smoothing]
    best, best_gain = (-1, AT_MOST, 0), 1e-9
    margin = int(np.ceil(least))
    for feature in range(len(order)):
        values, rows, low = columns[feature], order[feature], 0
        for n_below in range(1, size - margin + 1):
            low += positive[rows[n_below - 1]]
            high = positives - low
            gain_below = low * (log2[low + smoothing] - log2[n_below + smoothing] - before)
            gain_above = high * (log2[high + smoothing] - log2[size - n_below + smoothing] - before)
            gain = max(gain_below, gain_above)
            if (
                gain > best_gain
                and n_below >= margin
                and values[rows[n_below - 1]] < values[rows[n_below]]
            ):
                best_gain = gain
                best = (feature, AT_MOST if gain_below > gain_above else AT_LEAST, n_below)
    return best
