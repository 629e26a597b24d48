"""C4.5 (Quinlan, 1993): grow a tree, collapse it, and prune it by estimated errors.

A tree can be as deep as there are classes, so the walks keep their own stacks.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.symbolic.model import ABOVE, AT_MOST, INNER, Branch, Condition, Outline
from siftlab.classifiers.symbolic.splits import SAME_VALUE, best_split
from siftlab.classifiers.symbolic.table import Table, least_side
from siftlab.classifiers.tuning import Setting
from siftlab.jit import kernel

LEAF = -1
PRUNING_SLACK = 0.1  # the smaller tree wins even with this many more estimated errors


class Tree(NamedTuple):
    """Nodes by number, the root first. Those of a subtree were grown one after another."""

    feature: Array  # or LEAF
    threshold: Array
    children: Array  # nodes x 2: for values up to the threshold, and above it


def learn_trees(
    table: Table, labels: Array, n_classes: int, grid: Sequence[Setting], seed: int
) -> list[Outline]:
    """A tree for each setting. Those that differ in confidence alone are pruned from one tree."""
    sizes = {setting["min_leaf"] for setting in grid}
    grown = {size: grow(table, labels, n_classes, size) for size in sizes}
    return [
        _outline(prune(grown[setting["min_leaf"]], table, labels, n_classes, setting["confidence"]))
        for setting in grid
    ]


def grow(table: Table, labels: Array, n_classes: int, min_leaf: int) -> Tree:
    """Split while a test gains, then collapse each subtree that mends no training error."""
    features: list[int] = []
    children: list[list[int]] = []
    thresholds, errors = [], []
    pending = [(table.order, LEAF, 0)]
    while pending:
        order, parent, side = pending.pop()
        if parent != LEAF:
            children[parent][side] = len(features)
        size, counts = order.shape[1], np.bincount(labels[order[0]], minlength=n_classes)
        errors.append(size - counts.max())
        least = least_side(size, n_classes, min_leaf)
        split = best_split(table, order, labels, counts, least) if errors[-1] else None
        feature, threshold = LEAF, 0.0
        if split:
            feature, n_below = split
            threshold = _threshold(table, feature, order[feature, n_below - 1 : n_below + 1])
            below, above = _partition(order, table.columns[feature], threshold, n_below)
            pending += [(above, len(features), 1), (below, len(features), 0)]
        features.append(feature)
        thresholds.append(threshold)
        children.append([LEAF, LEAF])

    for node in reversed(range(len(features))):
        if features[node] != LEAF:
            subtree_errors = sum(errors[child] for child in children[node])
            if subtree_errors >= errors[node]:
                features[node] = LEAF
            errors[node] = subtree_errors
    return Tree(np.array(features), np.array(thresholds), np.array(children))


def _threshold(table: Table, feature: int, neighbours: Array) -> float:
    """The largest training value that is not above the midpoint of two neighbouring rows."""
    low, high = table.columns[feature, neighbours]
    values = table.sorted_columns[feature]
    midpoint = (low + high) / 2 + SAME_VALUE / 10  # rounding must not skip a value right on it
    return float(values[values.searchsorted(midpoint if midpoint < high else low, "right") - 1])


@kernel()
def _partition(order: Array, values: Array, threshold: float, n_below: int) -> tuple[Array, Array]:
    """The sorted rows of the two children."""
    below = np.empty((len(order), n_below), np.uint32)
    above = np.empty((len(order), order.shape[1] - n_below), np.uint32)
    for feature in range(len(order)):
        low = 0
        for place in range(order.shape[1]):
            row = order[feature, place]
            if values[row] <= threshold:
                below[feature, low] = row
                low += 1
            else:
                above[feature, place - low] = row
    return below, above


def prune(grown: Tree, table: Table, labels: Array, n_classes: int, confidence: float) -> Tree:
    """From the leaves up, put a leaf or its larger branch (subtree raising) in a node's place."""
    tree = Tree(*(part.copy() for part in grown))
    deviations = -NormalDist().inv_cdf(confidence)

    def estimate(node: int, rows: Array) -> float:
        return _estimated_errors(
            *tree, node, table.columns, rows, labels, n_classes, float(confidence), deviations
        )

    pending = [(0, np.arange(len(labels)), False)]
    while pending:
        node, rows, children_pruned = pending.pop()
        feature, (low, high) = tree.feature[node], tree.children[node]
        if feature == LEAF:
            continue
        below = table.columns[feature][rows] <= tree.threshold[node]
        if not children_pruned:
            pending += [(node, rows, True), (high, rows[~below], False), (low, rows[below], False)]
            continue
        larger = low if 2 * np.count_nonzero(below) > len(rows) else high
        as_it_is, raised = estimate(node, rows), estimate(larger, rows)
        tree.feature[node] = LEAF
        if estimate(node, rows) <= min(as_it_is, raised) + PRUNING_SLACK:
            continue
        tree.feature[node] = feature
        if raised <= as_it_is + PRUNING_SLACK:
            for part in tree:
                part[node] = part[larger]
            pending.append((node, rows, False))  # the raised branch now has more rows
    return tree


@kernel()
def _estimated_errors(
    feature: Array,
    threshold: Array,
    children: Array,
    root: int,
    columns: Array,
    rows: Array,
    labels: Array,
    n_classes: int,
    confidence: float,
    deviations: float,
) -> float:
    """Send rows down from `root`, and sum the upper confidence limits of its leaves' errors."""
    last = root
    while feature[last] != LEAF:
        last = children[last, 1]
    counts = np.zeros((last - root + 1, n_classes), np.int64)
    for row in rows:
        node = root
        while feature[node] != LEAF:
            node = children[node, 0 if columns[feature[node], row] <= threshold[node] else 1]
        counts[node - root, labels[row]] += 1

    total = 0.0
    for leaf in range(len(counts)):
        size, majority = 0, 0
        for label in range(n_classes):
            size, majority = size + counts[leaf, label], max(majority, counts[leaf, label])
        if size > majority:  # Wilson's limit, with a continuity correction
            rate, spread = (size - majority + 0.5) / size, deviations**2 / size
            margin = np.sqrt(spread * rate * (1 - rate) + spread**2 / 4)
            total += size * (rate + spread / 2 + margin) / (1 + spread)
        elif size:  # without errors, the binomial limit has a closed form
            total += size * (1 - confidence ** (1 / size))
    return total


def _outline(tree: Tree) -> Outline:
    """The branches in reading order. Every leaf holds training rows, so `tally` labels it."""
    if tree.feature[0] == LEAF:
        return [Branch(0, (), 0)]
    outline: Outline = []
    pending: list[tuple[int, int, tuple[Condition, ...]]] = [(0, -1, ())]
    while pending:
        node, depth, conditions = pending.pop()
        feature, threshold = int(tree.feature[node]), float(tree.threshold[node])
        outline.append(Branch(depth, conditions, 0 if feature == LEAF else INNER))
        if feature != LEAF:
            for child, operator in zip(tree.children[node, ::-1], (ABOVE, AT_MOST), strict=True):
                pending.append((child, depth + 1, (Condition(feature, operator, threshold),)))
    return outline[1:]  # the root has no condition
