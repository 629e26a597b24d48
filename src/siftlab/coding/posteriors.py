"""Applying a Gaussian mixture (`dictionaries/mixture.py`): the projection, and the posteriors."""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.jit import kernel

_LEAST_SQUARE = 1e-6  # of a point's length, so that the centre itself stays at 0


def project(descriptors: Array, state: Arrays) -> Array:
    """The points that the mixture models: (x - centre) @ axes, at unit length if `on_sphere`."""
    points = descriptors @ state["axes"]
    _shift_and_scale(points, state["centre"] @ state["axes"], bool(state["on_sphere"]))
    return points


class Posteriors:
    """Each component's share of a point: q_k ∝ (w_k N(x; μ_k, σ_k²)) ** (1 / temperature).

    Those below `negligible` times the point's largest are 0, and the rest sum to 1.
    """

    def __init__(self, mixture: Arrays, *, temperature: float, negligible: float) -> None:
        means, variances = (mixture[name].astype(np.float64) for name in ("means", "variances"))
        constants = (
            np.log(mixture["weights"]) - (np.log(variances) + means**2 / variances).sum(1) / 2
        )
        # A log density is linear in (x, x², 1), so one matrix product gives them all.
        terms = np.column_stack([means / variances, -0.5 / variances, constants])
        self._terms = np.ascontiguousarray(terms.T / temperature, np.float32)
        self._reach = np.float32(-np.log(negligible))

    def __call__(self, powers: Array) -> Array:
        """Points x components, from the points' `powers_of`."""
        logarithms = powers @ self._terms
        _soft_maximum(logarithms, self._reach)
        return logarithms


@kernel()
def powers_of(points: Array) -> Array:
    """Each point as (x, x², 1)."""
    count, width = points.shape
    powers = np.empty((count, 2 * width + 1), np.float32)
    for row in range(count):
        point, firsts, seconds = points[row], powers[row], powers[row, width:]
        for axis in range(width):
            firsts[axis] = point[axis]
        for axis in range(width):
            seconds[axis] = point[axis] * point[axis]
        seconds[width] = 1
    return powers


@kernel(fastmath={"reassoc"})
def _shift_and_scale(points: Array, origin: Array, on_sphere: bool) -> None:
    for row in range(len(points)):
        point, squares = points[row], np.float32(_LEAST_SQUARE)
        for axis in range(len(point)):
            point[axis] -= origin[axis]
            squares += point[axis] * point[axis]
        if on_sphere:
            scale = np.float32(1) / np.sqrt(squares)
            for axis in range(len(point)):
                point[axis] *= scale


@kernel()
def _soft_maximum(logarithms: Array, reach: float) -> None:
    """Turn each row into exp(row) / its sum, without the values more than `reach` below its top."""
    near = np.empty(logarithms.shape[1], np.uint32)
    values = np.empty(logarithms.shape[1], np.float32)
    for index in range(len(logarithms)):
        row = logarithms[index]
        top = row[0]
        for component in range(len(row)):
            top = row[component] if row[component] > top else top
        count = 0
        for component in range(len(row)):  # no branch: it could not be predicted
            near[count] = component
            count += row[component] >= top - reach
        whole = np.float32(0)
        for at in range(count):
            values[at] = np.exp(row[near[at]] - top)
            whole += values[at]
        for component in range(len(row)):
            row[component] = 0
        for at in range(count):
            row[near[at]] = values[at] / whole
