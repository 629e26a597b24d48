"""A Gaussian mixture with diagonal covariances, on the descriptors' principal axes.

The state is `centre` and `axes` (the projection), `on_sphere`, and the mixture's `weights`,
`means` and `variances`.
"""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.posteriors import Posteriors, powers_of, project
from siftlab.dictionaries import kmeans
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
