"""The values that the tuned classifiers' settings may take, and grids of them."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from siftlab.arrays import Array
from siftlab.errors import InputError

Setting: TypeAlias = dict[str, Any]
_Rule: TypeAlias = tuple[str, type, Callable[[Any], bool]]

_POSITIVE: _Rule = ("a number above 0", Real, lambda value: 0 < value < math.inf)
_NOT_NEGATIVE: _Rule = ("a number, at least 0", Real, lambda value: 0 <= value < math.inf)


def _whole(least: int) -> _Rule:
    return f"a whole number, at least {least}", Integral, lambda value: value >= least


_RULES: dict[str, _Rule] = {
    "C": _POSITIVE,
    "gamma": _POSITIVE,
    "k1": _NOT_NEGATIVE,
    "k2": _NOT_NEGATIVE,
    "class_weight": ("'none' or 'balanced'", str, lambda value: value in ("none", "balanced")),
    "confidence": ("a number above 0, at most 0.5", Real, lambda value: 0 < value <= 0.5),
    "min_leaf": _whole(1),
    "min_cover": _whole(1),
    "prune_folds": _whole(2),
    "passes": _whole(0),
    "folds": _whole(2),
}


def check(setting: Mapping[str, Any]) -> None:
    """Raise InputError for the first value that its setting cannot take."""
    for name, value in setting.items():
        expected, kind, holds = _RULES[name]
        if not (isinstance(value, kind) and holds(value)):
            raise InputError(f"{name} must be {expected}, not {value!r}")


def expand(fixed: Setting, tune: Mapping[str, Sequence[Any]]) -> list[Setting]:
    """`fixed` under every combination of the values in `tune`; its last name varies fastest."""
    for name, values in tune.items():
        if name not in fixed:
            raise InputError(f"tune: {name!r} is none of the settings {', '.join(fixed)}")
        if np.ndim(values) != 1 or not len(values):
            raise InputError(f"tune: {name} needs a list of one value or more, not {values!r}")
    grid = [
        fixed | dict(zip(tune, values, strict=True)) for values in itertools.product(*tune.values())
    ]
    for setting in grid:
        check(setting)
    return grid


def row_costs(positive: Array, setting: Setting) -> Array:
    """The cost of an error on each row: C, or with balanced weights C · n / (2 · its side's size).

    `positive` is rows, or rows x problems.
    """
    costs = np.full(positive.shape, float(setting["C"]))
    if setting["class_weight"] == "balanced":
        costs *= len(positive) / (2 * np.where(positive, positive.sum(0), (~positive).sum(0)))
    return costs
