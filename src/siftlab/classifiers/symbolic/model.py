"""The one form that a tree, a rule list and ripple-down rules all take: an outline of branches.

A row goes down the first branch at each level whose conditions it meets, until it reaches a leaf.
The last branch of a level takes every row that is left.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from siftlab.arrays import Array, Arrays

AT_MOST, AT_LEAST, ABOVE = range(3)
_SYMBOLS = ("<=", ">=", ">")
_COMPARISONS = (np.less_equal, np.greater_equal, np.greater)

#: The label of a branch that has further branches below it.
INNER = -1


class Condition(NamedTuple):
    feature: int
    operator: int
    threshold: float

    def holds(self, values: Array) -> Array:
        """Which of these values of the feature meet it."""
        # A plain float would be rounded to float32 values, between two of which it can lie.
        return _COMPARISONS[self.operator](values, np.float64(self.threshold))


class Branch(NamedTuple):
    depth: int
    conditions: tuple[Condition, ...]
    label: int


Outline: TypeAlias = list[Branch]


class Model(NamedTuple):
    outline: Outline
    counts: Array  # branches x classes: the training rows that end in each


def leaves(outline: Outline, columns: Array) -> Array:
    """The number of the branch in which each row ends. `columns` is features x rows."""
    leaf_of_row = np.empty(columns.shape[1], np.int64)
    waiting = {0: np.arange(columns.shape[1])}  # by depth, the rows that no branch has taken yet
    for number, (depth, conditions, label) in enumerate(outline):
        rows = waiting[depth]
        taken = np.ones(len(rows), bool)
        for condition in conditions:
            taken &= condition.holds(columns[condition.feature][rows])
        waiting[depth] = rows[~taken]
        if label == INNER:
            waiting[depth + 1] = rows[taken]
        else:
            leaf_of_row[rows[taken]] = number
    return leaf_of_row


def tally(outline: Outline, columns: Array, labels: Array, n_classes: int) -> Model:
    """Count the training rows in each leaf, which then predicts the commonest class among them."""
    cells = leaves(outline, columns) * n_classes + labels
    counts = np.bincount(cells, minlength=len(outline) * n_classes).reshape(-1, n_classes)
    majorities = np.where(counts.any(1), counts.argmax(1), [branch.label for branch in outline])
    return Model(
        [
            Branch(branch.depth, branch.conditions, label)
            for branch, label in zip(outline, majorities.tolist(), strict=True)
        ],
        counts,
    )


def renumbered(model: Model, features: Array) -> Model:
    """A model of some columns of a table, as one of the whole table."""

    def renumber(condition: Condition) -> Condition:
        return condition._replace(feature=int(features[condition.feature]))

    outline = [
        branch._replace(conditions=tuple(map(renumber, branch.conditions)))
        for branch in model.outline
    ]
    return Model(outline, model.counts)


def predict(model: Model, columns: Array) -> tuple[Array, Array]:
    """For each row, its leaf's label and counts."""
    leaf = leaves(model.outline, columns)
    return np.array([branch.label for branch in model.outline])[leaf], model.counts[leaf]


def as_text(model: Model, feature_names: Sequence[str] | None, class_names: Sequence[str]) -> str:
    """A line for each branch. A leaf ends in its class and (training rows/errors among them)."""
    lines: list[str] = []
    for (depth, conditions, label), counts in zip(*model, strict=True):
        tests = " and ".join(
            f"{f'x{feature}' if feature_names is None else feature_names[feature]} "
            f"{_SYMBOLS[operator]} {threshold:.7g}"
            for feature, operator, threshold in conditions
        )
        line = "|   " * depth + (tests or ("otherwise" if lines else "always"))
        if label != INNER:
            line += f": {class_names[label]} ({counts.sum()}/{counts.sum() - counts[label]})"
        lines.append(line)
    return "\n".join(lines)


def pack(models: Sequence[Model]) -> Arrays:
    """Models end to end, as plain arrays."""
    branches = [branch for model in models for branch in model.outline]
    conditions = [condition for branch in branches for condition in branch.conditions]
    return {
        "n_branches": np.array([len(model.outline) for model in models]),
        "depth": np.array([branch.depth for branch in branches]),
        "n_conditions": np.array([len(branch.conditions) for branch in branches]),
        "label": np.array([branch.label for branch in branches]),
        "counts": np.concatenate([model.counts for model in models]),
        "feature": np.array([condition.feature for condition in conditions], np.int64),
        "operator": np.array([condition.operator for condition in conditions], np.int64),
        "threshold": np.array([condition.threshold for condition in conditions], np.float64),
    }


def unpack(state: Arrays) -> list[Model]:
    fields = (state[name].tolist() for name in Condition._fields)
    conditions = tuple(map(Condition, *fields))
    tests = [conditions[span] for span in _spans(state["n_conditions"])]
    branches = list(map(Branch, state["depth"].tolist(), tests, state["label"].tolist()))
    return [Model(branches[span], state["counts"][span]) for span in _spans(state["n_branches"])]


def _spans(sizes: Array) -> Iterator[slice]:
    ends = np.cumsum(sizes)
    return map(slice, (ends - sizes).tolist(), ends.tolist())
