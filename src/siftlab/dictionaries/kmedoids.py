"""The FScSPM paper's fast dictionary learning (its Table 1): k-medoids with careful seeding.

What the paper leaves open:

- A point equally near two medoids joins the cluster with the lower number.
- A medoid is replaced only by a member with a smaller summed distance, so the loop ends.
- A copy of a medoid is never drawn as a seed. Medoids are therefore distinct, each belongs to its
  own cluster, and no cluster is empty. With few distinct points there are fewer clusters.
"""

from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.dictionaries.atoms import dictionary_of, non_zero_rows
from siftlab.dictionaries.medoid import best_member
from siftlab.dictionaries.nearest import Assignment, distances_to
from siftlab.errors import InputError
from siftlab.parallel import parallel_map

METRICS = ("manhattan", "euclidean")
REJECTIONS = 8  # refused draws after which seeding brings its distances up to date


class Clustering(NamedTuple):
    medoids: Array  # the row of each cluster's medoid
    labels: Array  # each row's cluster
    distances: Array  # from each row to its medoid
    passes: int


def fit(sample: Array, *, seed: int, threads: int, size: int, metric: str) -> Arrays:
    """The medoids of the non-zero descriptors at unit length: `size`, or all distinct ones."""
    rows = non_zero_rows(sample)
    clustering = cluster(sample[rows], size, metric, np.random.default_rng(seed), threads)
    return dictionary_of(sample, rows[clustering.medoids])


def cluster(
    values: Array, size: int, metric: str, random: np.random.Generator, threads: int
) -> Clustering:
    """Table 1: seed, then update medoids and assign points in turn until no medoid changes."""
    assignment = Assignment(np.ascontiguousarray(values), is_euclidean(metric), threads)
    medoids = seed_medoids(assignment, size, random)
    unsettled, passes = np.arange(len(medoids)), 1
    while len(moved := _update_medoids(assignment, medoids, unsettled)):
        unsettled, passes = _reassign(assignment, medoids, moved), passes + 1
    return Clustering(medoids, assignment.labels, assignment.distances, passes)


def is_euclidean(metric: str) -> bool:
    if metric not in METRICS:
        raise InputError(f"metric: {metric!r} is not one of {', '.join(METRICS)}")
    return metric == "euclidean"


def seed_medoids(assignment: Assignment, size: int, random: np.random.Generator) -> Array:
    """Draw each medoid with probability proportional to its distance from those drawn before.

    Updating every distance after every draw would read the whole sample `size` times. Instead a
    row is proposed by its stale distance and accepted with probability true / stale, which is the
    same distribution, and the distances catch up with many medoids at once.
    """
    values, stale = assignment.points.values, assignment.distances
    everyone = np.arange(len(values))
    medoids = np.empty(min(size, len(values)), np.int64)
    medoids[0] = random.integers(len(values))
    known, drawn = 0, 1
    while True:
        assignment.offer(medoids, np.arange(known, drawn), everyone)
        known, rejections = drawn, 0
        cumulative = np.cumsum(stale)
        if drawn == len(medoids) or cumulative[-1] == 0:
            return medoids[:drawn]
        cumulative /= cumulative[-1]
        while drawn < len(medoids) and rejections < REJECTIONS:
            row = np.searchsorted(cumulative, random.random(), side="right")
            recent = distances_to(values, medoids[known:drawn], values[row], assignment.euclidean)
            if random.random() * stale[row] < recent.min(initial=np.inf):
                medoids[drawn] = row
                drawn += 1
            else:
                rejections += 1


def _update_medoids(assignment: Assignment, medoids: Array, clusters: Array) -> Array:
    """Give each of `clusters` its best member as medoid; return those whose medoid changed."""
    members = assignment.members(len(medoids))

    def update(number: int) -> int:
        rows = members[number]
        present = int(np.searchsorted(rows, medoids[number]))
        return rows[best_member(assignment.points.values[rows], present, assignment.euclidean)]

    updated = np.fromiter(parallel_map(update, clusters.tolist(), assignment.threads), np.int64)
    moved = clusters[updated != medoids[clusters]]
    medoids[clusters] = updated
    return moved


def _reassign(assignment: Assignment, medoids: Array, moved: Array) -> Array:
    """Assign every point to its nearest medoid; return the clusters whose members changed.

    A medoid that stayed where it was can win a point only if the point's own medoid went away.
    """
    values, distances = assignment.points.values, assignment.distances
    old_labels, old_distances = assignment.labels.copy(), distances.copy()
    members = assignment.members(len(medoids))
    for number in moved:
        rows, medoid = members[number], values[medoids[number]]
        distances[rows] = distances_to(values, rows, medoid, assignment.euclidean)
    left_behind = distances > old_distances
    assignment.offer(medoids, np.arange(len(medoids)), np.flatnonzero(left_behind))
    assignment.offer(medoids, moved, np.flatnonzero(~left_behind))
    switched = assignment.labels != old_labels
    return np.union1d(old_labels[switched], assignment.labels[switched])
