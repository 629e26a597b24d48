"""A Gaussian mixture with diagonal covariances, on the descriptors' principal axes.

The state is `centre` and `axes` (the projection), `on_sphere`, and the mixture's `weights`,
`means` and `variances`.
"""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.dictionaries import kmeans
from siftlab.jit import kernel
from siftlab.parallel import parallel_map, progress

#: No variance falls below this share of the whole sample's, so none collapses onto flat patches.
VARIANCE_FLOOR = 0.01
_LEAST_VARIANCE = 1e-6  # for axes along which the sample does not vary at all
_NEGLIGIBLE = 1e-6  # a posterior that EM drops, as a share of the point's largest
_KMEANS_PASSES = 5
_PIECE = 4096  # rows that one thread takes at a time


def fit(
    sample: Array,
    *,
    seed: int,
    threads: int,
    size: int,
    dimensions: int,
    whitening: float,
    on_sphere: bool,
    iterations: int,
) -> Arrays:
    """Project the sample, then run EM from k-means' clusters.

    There are fewer components than `size` where the sample has fewer distinct rows, and never
    more dimensions than a descriptor has.
    """
    state = principal_axes(sample, dimensions, whitening) | {"on_sphere": np.array(on_sphere)}
    points = project(sample, state)
    spread = points.var(axis=0, dtype=np.float64)
    floor = VARIANCE_FLOOR * spread + _LEAST_VARIANCE
    means = kmeans.fit(points, seed=seed, threads=threads, size=size, iterations=_KMEANS_PASSES)
    count = len(means["atoms"])
    mixture = {
        "weights": np.full(count, 1 / count),
        "means": means["atoms"].astype(np.float64),
        # Narrow and equal, so that the first step gives a point to its nearest centre.
        "variances": np.full(means["atoms"].shape, floor.mean()),
    }
    for _ in progress(range(iterations), "mixture", iterations):
        mixture = improve(mixture, points, floor, threads)
    return state | {name: values.astype(np.float32) for name, values in mixture.items()}


def principal_axes(sample: Array, dimensions: int, whitening: float) -> Arrays:
    """The mean, and the leading axes, each divided by its standard deviation ** `whitening`."""
    centre = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
    pieces = (sample[start : start + _PIECE] - centre for start in range(0, len(sample), _PIECE))
    scatter = np.sum([piece.T @ piece for piece in pieces], axis=0, dtype=np.float64)
    variances, axes = np.linalg.eigh(scatter / len(sample))
    variances, axes = variances[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
    # An axis's sign is arbitrary: fix it, so that it does not depend on the LAPACK in use.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(variances))])
    scales = np.maximum(variances, _LEAST_VARIANCE) ** (-whitening / 2)
    return {"centre": centre, "axes": np.ascontiguousarray(axes * scales, np.float32)}


def project(descriptors: Array, state: Arrays) -> Array:
    """The points that the mixture models: (x - centre) @ axes, at unit length if `on_sphere`."""
    points = descriptors @ state["axes"]
    _shift_and_scale(points, state["centre"] @ state["axes"], bool(state["on_sphere"]))
    return points


def improve(mixture: Arrays, points: Array, floor: Array, threads: int) -> Arrays:
    """One step of EM, with `floor` added to every variance. An emptied component stays put."""
    posteriors = Posteriors(mixture, temperature=1, negligible=_NEGLIGIBLE)

    def moments(start: int) -> Array:
        powers = powers_of(points[start : start + _PIECE])
        return posteriors(powers).T @ powers

    pieces = parallel_map(moments, range(0, len(points), _PIECE), threads)
    sums = np.array(list(pieces), np.float64).sum(axis=0)
    used, counts = sums[:, -1:] > 0, np.maximum(sums[:, -1:], _NEGLIGIBLE**2)
    means, squares = np.hsplit(sums[:, :-1] / counts, 2)
    variances = np.maximum(squares - means**2, 0) + floor
    return {
        "weights": counts[:, 0] / counts.sum(),
        "means": np.where(used, means, mixture["means"]),
        "variances": np.where(used, variances, mixture["variances"]),
    }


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
        point, squares = points[row], np.float32(_LEAST_VARIANCE)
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
