"""A symbolic algorithm as a learner of two-class problems."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers import tuning
from siftlab.classifiers.interface import Decision
from siftlab.classifiers.symbolic import model
from siftlab.classifiers.symbolic.model import Model, Outline
from siftlab.classifiers.symbolic.table import Table
from siftlab.classifiers.tuning import Setting
from siftlab.classifiers.vectors import Vectors

#: From a table, its labels, the number of classes, settings and a seed to an outline for each.
Algorithm: TypeAlias = Callable[[Table, Array, int, Sequence[Setting], int], list[Outline]]

#: Every condition costs a pass over all columns, so of more than this a problem sees only some.
MAX_COLUMNS = 512


class SymbolicLearner:
    """Reads a vector as it is."""

    def __init__(self, algorithm: Algorithm, vectors: Vectors, seed: int, threads: int) -> None:
        self._algorithm, self._seed = algorithm, seed
        self.inputs = vectors.array()

    def read(self, vectors: Vectors) -> Array:
        return vectors.array()

    def train(self, rows: Array, positive: Array, grid: Sequence[Setting]) -> list[list[Model]]:
        def learn(table: Table, side: Array) -> list[Model]:
            labels = side.astype(np.int64)
            outlines = self._algorithm(table, labels, 2, grid, self._seed)
            return [model.tally(outline, table.columns, labels, 2) for outline in outlines]

        if self.inputs.shape[1] <= MAX_COLUMNS:
            table = Table(self.inputs[rows])
            by_problem = [learn(table, side) for side in positive.T]
        else:
            by_problem = []
            shortlists = _most_correlated(self.inputs, rows, positive)
            for side, kept in zip(positive.T, shortlists, strict=True):
                models = learn(Table(self.inputs[np.ix_(rows, kept)]), side)
                by_problem.append([model.renumbered(one, kept) for one in models])
        return [list(models) for models in zip(*by_problem, strict=True)]

    def respond(self, models: Sequence[Model], inputs: Array) -> tuple[Array, Array]:
        return _respond(models, inputs)

    def pack(self, models: Sequence[Model]) -> Arrays:
        return model.pack(models)


def _most_correlated(inputs: Array, rows: Array, positive: Array) -> Array:
    """For each problem, the MAX_COLUMNS columns that correlate most with its sides in `rows`."""
    centred = inputs[rows]
    centred -= centred.mean(0)
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    products = (positive - positive.mean(0)).astype(np.float32).T @ centred
    strength = np.abs(products) / np.where(lengths > 0, lengths, 1)
    return np.argsort(-strength, axis=1, kind="stable")[:, :MAX_COLUMNS]


def _respond(models: Sequence[Model], inputs: Array) -> tuple[Array, Array]:
    """The score is Laplace's estimate in the row's leaf: (positives + 1) / (rows + 2)."""
    answers = [model.predict(one, inputs.T) for one in models]
    labels, counts = (np.stack(part, axis=1) for part in zip(*answers, strict=True))
    return (counts[..., 1] + 1) / (counts.sum(-1) + 2), labels == 1


def decide(state: Arrays, vectors: Vectors) -> Decision:
    return tuning.decision(*_respond(model.unpack(state), vectors.array()), state["present"])


def describe(state: Arrays, class_names: Sequence[str]) -> str:
    models = [
        model.as_text(one, None, ["the rest", name])
        for one, name in zip(model.unpack(state), class_names, strict=True)
    ]
    return tuning.describe(state, class_names, models)
