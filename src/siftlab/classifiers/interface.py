"""What a classifier's module provides.

    fit(data: Training, *, seed, threads, **settings) -> Arrays
    decide(state: Arrays, vectors: Vectors) -> Decision

and, where scoring held-out rows is cheaper or tells more than those two in turn,

    holdout(data: Training, test: Vectors, *, seed, threads, **settings) -> Decision

`decide` imports neither scikit-learn nor pandas, which cost more than a prediction.
"""

from dataclasses import dataclass

from siftlab.arrays import Array
from siftlab.classifiers.vectors import Vectors


@dataclass(frozen=True)
class Training:
    """Labelled vectors. Rows of one group never stand on both sides of a tuning fold."""

    vectors: Vectors
    labels: Array  # int64, below n_classes; in a fold, a class may have no row
    n_classes: int
    groups: Array  # int64

    def take(self, rows: Array) -> "Training":
        return Training(
            self.vectors.take(rows), self.labels[rows], self.n_classes, self.groups[rows]
        )


@dataclass(frozen=True)
class Decision:
    """A classifier's answer for some rows. Every value is finite."""

    scores: Array  # rows x classes; the highest wins
    votes: Array  # rows x classes, bool: what each class-against-the-rest problem says by itself
    grid: tuple[dict[str, float], ...] = ()  # the settings that tuning tried
    grid_votes: Array | None = None  # settings x rows x classes: `votes` under each of them
