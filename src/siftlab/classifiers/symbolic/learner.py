"""A symbolic algorithm as a learner of two-class problems."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers import tuning
from siftlab.classifiers.interface import Decision
from siftlab.classifiers.settings import Setting
from siftlab.classifiers.symbolic import model
from siftlab.classifiers.symbolic.model import Model, Outline
from siftlab.classifiers.symbolic.table import Table
from siftlab.classifiers.vectors import Vectors

#: From a table, its labels, the number of classes, settings and a seed to an outline for each.
Algorithm: TypeAlias = Callable[[Table, Array, int, Sequence[Setting], int], list[Outline]]


class SymbolicLearner:
    """Reads a vector as it is."""

    def __init__(self, algorithm: Algorithm, vectors: Vectors, seed: int, threads: int) -> None:
        self._algorithm, self._seed = algorithm, seed
        self.inputs = vectors.array()

    def read(self, vectors: Vectors) -> Array:
        return vectors.array()

    def train(self, rows: Array, positive: Array, grid: Sequence[Setting]) -> list[list[Model]]:
        table = Table(self.inputs[rows])
        models: list[list[Model]] = [[] for _ in grid]
        for labels in np.ascontiguousarray(positive.T, np.int64):
            for point, outline in enumerate(self._algorithm(table, labels, 2, grid, self._seed)):
                models[point].append(model.tally(outline, table.columns, labels, 2))
        return models

    def respond(self, models: Sequence[Model], inputs: Array) -> tuple[Array, Array]:
        return _respond(models, inputs)

    def pack(self, models: Sequence[Model]) -> Arrays:
        return model.pack(models)


def _respond(models: Sequence[Model], inputs: Array) -> tuple[Array, Array]:
    """The score is Laplace's estimate in the row's leaf: (positives + 1) / (rows + 2)."""
    columns = inputs.T.astype(np.float64)  # a threshold can lie between two float32 values
    answers = [model.predict(one, columns) for one in models]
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
