"""The adjusted F-measure (AGF) and the imbalance rate of a class against the rest."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from siftlab.arrays import Array

FORMS = ("standard", "exchanged")


def agf_score(
    y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any = 1, form: str = "standard"
) -> float:
    """The AGF of the class `pos_label` against all other labels: 0 at worst, 1 at best.

    `form` is "standard" (as in PyCM) or "exchanged"; `agf_from_counts` gives the formula.
    """
    truth, predicted = np.asarray(y_true), np.asarray(y_pred)
    if truth.ndim != 1 or truth.shape != predicted.shape or not truth.size:
        raise ValueError(
            "y_true and y_pred must be equally long, non-empty lists of labels, "
            f"but have shapes {truth.shape} and {predicted.shape}"
        )
    positive, votes = truth == pos_label, predicted == pos_label
    if not positive.any() and not votes.any() and len({*truth, *predicted}) > 1:
        raise ValueError(f"pos_label={pos_label!r} is in neither y_true nor y_pred")
    tp, fp, fn, tn = confusion_counts(positive, votes)
    return float(agf_from_counts(tp, fp, fn, tn, form))


def confusion_counts(positive: Array, votes: Array, axis: int = 0) -> tuple[Array, ...]:
    """TP, FP, FN and TN of two boolean arrays, broadcast together and summed along `axis`."""
    cells = (positive & votes, ~positive & votes, positive & ~votes, ~positive & ~votes)
    return tuple(cell.sum(axis) for cell in cells)


def agf_from_counts(tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike, form: str) -> Array:
    """AGF = sqrt(F2 · InvF0.5), element by element, and 0 where TP or TN is 0.

    F2 = 5 TP / (5 TP + 4 FN + FP) and InvF0.5 = 1.25 TN / (1.25 TN + 0.25 FP + FN).
    The "exchanged" form swaps FP and FN, which fits the KGEARSRG paper's tables better.
    """
    if form not in FORMS:
        raise ValueError(f"form must be 'standard' or 'exchanged', not {form!r}")
    if form == "exchanged":
        fp, fn = fn, fp
    return np.sqrt(_f_measure(tp, fp, fn, beta=2.0) * _f_measure(tn, fn, fp, beta=0.5))


def _f_measure(hits: ArrayLike, false_alarms: ArrayLike, misses: ArrayLike, beta: float) -> Array:
    weighted_hits = (1 + beta**2) * np.asarray(hits)
    total = weighted_hits + beta**2 * np.asarray(misses) + np.asarray(false_alarms)
    return weighted_hits / np.where(total > 0, total, 1)


def imbalance_rate(positives: ArrayLike, negatives: ArrayLike) -> Array:
    """Eq. 16: the size of the larger side over that of the smaller; infinite if one is empty."""
    larger, smaller = np.maximum(positives, negatives), np.minimum(positives, negatives)
    return np.where(smaller > 0, larger / np.where(smaller > 0, smaller, 1), np.inf)[()]
