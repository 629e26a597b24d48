"""k-means: the visual words of LLC, soft assignment and SPM.

Lloyd's algorithm from the seeds of `kmedoids`, with one shortcut: a point looks for a nearer
centre only among the NEIGHBOURS centres closest to its own. No step raises the squared error, and
with at most NEIGHBOURS centres there is no difference.
"""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.dictionaries.kmedoids import seed_medoids
from siftlab.dictionaries.nearest import Assignment
from siftlab.jit import kernel
from siftlab.parallel import parallel_map, progress

NEIGHBOURS = 64


def fit(sample: Array, *, seed: int, threads: int, size: int, iterations: int) -> Arrays:
    """`size` centres, or one for each distinct descriptor. An emptied cluster keeps its centre."""
    assignment = Assignment(np.ascontiguousarray(sample), euclidean=True, threads=threads)
    centres = sample[seed_medoids(assignment, size, np.random.default_rng(seed))]
    for _ in progress(range(iterations), "k-means", iterations):
        _move_to_means(assignment.points.values, assignment.labels, centres)
        if not _reassign(assignment, centres):
            break
    return {"atoms": centres}


@kernel()
def _move_to_means(sample: Array, labels: Array, centres: Array) -> None:
    totals, counts = np.zeros(centres.shape), np.zeros(len(centres))
    for row in range(len(sample)):
        label = labels[row]
        counts[label] += 1
        for axis in range(sample.shape[1]):
            totals[label, axis] += sample[row, axis]
    for label in range(len(centres)):
        if counts[label]:
            for axis in range(sample.shape[1]):
                centres[label, axis] = totals[label, axis] / counts[label]


def _reassign(assignment: Assignment, centres: Array) -> bool:
    """Move points to nearer centres, and tell whether any moved."""
    # The centre nearest to x has the highest x.c - |c|^2 / 2.
    halves = 0.5 * np.vecdot(centres, centres)
    members = assignment.members(len(centres))
    count = min(NEIGHBOURS, len(centres))

    def reassign(label: int) -> bool:
        near = np.argpartition(halves - centres @ centres[label], count - 1)[:count]
        closeness = assignment.points.values[members[label]] @ centres[near].T - halves[near]
        nearest = near[closeness.argmax(axis=1)]
        assignment.labels[members[label]] = nearest
        return bool((nearest != label).any())

    return sum(parallel_map(reassign, range(len(centres)), assignment.threads)) > 0
