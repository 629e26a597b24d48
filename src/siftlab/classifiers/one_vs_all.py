"""The one-against-the-rest problems that the squared-hinge SVMs solve.

For each class, with y = +1 on its rows and -1 on all others:

    minimise (|w|^2 + b^2) / 2 + sum of cost * max(0, 1 - y (w.x + b))^2

The solution is w = sum of a * x and b = sum of a, where a = 2 * cost * y * max(0, 1 - y (w.x + b)).
"""

from dataclasses import dataclass

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.interface import Decision, Training
from siftlab.errors import InputError

CLASS_WEIGHTS = ("none", "balanced")
NOT_CONVERGED = "the SVM stopped short of its optimum; try a lower C"


@dataclass(frozen=True)
class Problems:
    """One binary problem for each class that has a training row, but one for two such classes."""

    signs: Array  # problems x rows: y
    ridges: Array  # rows: 1 / (2 * cost)
    trained: Array  # classes, bool

    @classmethod
    def of(cls, data: Training, C: float, class_weight: str) -> "Problems":
        if class_weight not in CLASS_WEIGHTS:
            choices = ", ".join(CLASS_WEIGHTS)
            raise InputError(f"class_weight: {class_weight!r} is not one of {choices}")
        if not 0 < C < np.inf:
            raise InputError(f"C: must be a positive number, not {C}")
        if not len(data.labels):
            raise InputError("the SVM has no training image")
        sizes = np.bincount(data.labels, minlength=data.n_classes)
        classes = np.flatnonzero(sizes)
        costs = np.full(len(data.labels), float(C))
        if class_weight == "balanced":
            costs *= sizes[classes].mean() / sizes[data.labels]
        solved = classes[:1] if len(classes) == 2 else classes
        signs = np.where(data.labels == solved[:, None], np.int8(1), np.int8(-1))
        return cls(signs, 0.5 / costs, sizes > 0)

    def per_class(self, solutions: Array) -> Array:
        """A solution for each trained class: the second of two mirrors the first."""
        return np.concatenate([solutions, -solutions]) if self.trained.sum() == 2 else solutions


def decision(responses: Array, trained: Array) -> Decision:
    """Spread rows x trained classes over all classes. A class with no training row ranks last."""
    scores = np.empty((len(responses), len(trained)), np.float32)
    scores[:] = responses.min(axis=1, keepdims=True, initial=0) - 1
    scores[:, trained] = responses
    return Decision(scores, scores > 0)
