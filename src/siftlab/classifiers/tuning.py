"""Each class against the rest, tuned by AGF: the stage that AKS and its baselines share.

A module of the classifier stage binds `fit` and `holdout` to its `Learner`.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, Protocol, TypeAlias

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers.agf import agf_from_counts, confusion_counts
from siftlab.classifiers.folds import assign_folds
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.vectors import Vectors
from siftlab.parallel import parallel_map

#: Problems are solved in batches of this size, whatever the number of threads.
BATCH = 32

#: One point of a grid: a value for each of a learner's settings.
Setting: TypeAlias = dict[str, Any]


def expand(fixed: Setting, tune: Mapping[str, Sequence[Any]]) -> list[Setting]:
    """`fixed` under every combination of the values in `tune`; its last name varies fastest."""
    return [fixed | dict(zip(tune, values, strict=True)) for values in product(*tune.values())]


def row_costs(positive: Array, setting: Setting) -> Array:
    """The cost of an error on each row: C, or with balanced weights C · n / (2 · its side's size).

    `positive` is rows, or rows x problems.
    """
    costs = np.full(positive.shape, float(setting["C"]))
    if setting["class_weight"] == "balanced":
        costs *= len(positive) / (2 * np.where(positive, positive.sum(0), (~positive).sum(0)))
    return costs


class Learner(Protocol):
    """Fits two-class problems on some training vectors, and keeps what they all can share."""

    inputs: Array  # `read` of the training vectors

    def read(self, vectors: Vectors) -> Array:
        """A row for each vector, in the form that `respond` takes."""

    def train(self, rows: Array, positive: Array, grid: Sequence[Setting]) -> list[list[Any]]:
        """Models by setting, then problem. `positive` is rows x problems; a side may be empty."""

    def respond(self, models: Sequence[Any], inputs: Array) -> tuple[Array, Array]:
        """Scores and votes, rows x models."""

    def pack(self, models: Sequence[Any]) -> Arrays:
        """All that the module's `decide` needs of the models."""


class Search:
    """For each problem (a column of `positive`), a model under every setting, and the best one.

    Best is by the AGF of cross-validated votes, and the earliest setting wins a tie.
    """

    def __init__(
        self,
        learner: Learner,
        data: Training,
        positive: Array,
        grid: Sequence[Setting],
        *,
        folds: int,
        seed: int,
        threads: int,
    ) -> None:
        self._learner, self._positive, self._threads = learner, positive, threads
        self.grid = grid
        self.choices = np.zeros(positive.shape[1], np.int64)
        # Held out, a class within one group leaves nothing of itself to learn from, so it gets
        # the setting that suits the other classes best.
        tunable = np.array([len(np.unique(data.groups[side])) > 1 for side in positive.T])
        if len(grid) > 1 and tunable.any():
            fold_of_row = assign_folds(data.labels, data.groups, folds, np.random.default_rng(seed))
            agf = self._cross_validate(fold_of_row)
            self.choices = np.where(tunable, agf.argmax(0), agf[:, tunable].mean(1).argmax())

        rows = np.arange(len(positive))
        batches = list(
            parallel_map(
                lambda batch: learner.train(rows, positive[:, batch], grid), self._batches, threads
            )
        )
        self.models = [
            [model for batch in batches for model in batch[point]] for point in range(len(grid))
        ]
        self.best = [self.models[point][problem] for problem, point in enumerate(self.choices)]

    @property
    def _batches(self) -> list[slice]:
        return [slice(start, start + BATCH) for start in range(0, self._positive.shape[1], BATCH)]

    def _cross_validate(self, fold_of_row: Array) -> Array:
        """The AGF of the pooled out-of-fold votes: settings x problems."""
        learner, positive = self._learner, self._positive
        jobs = [(fold, batch) for fold in np.unique(fold_of_row) for batch in self._batches]

        def count(job: tuple[int, slice]) -> tuple[Array, ...]:
            fold, batch = job
            rows, held = np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)
            trained = learner.train(rows, positive[rows, batch], self.grid)
            inputs = learner.inputs[held]
            votes = np.array([learner.respond(models, inputs)[1] for models in trained])
            return confusion_counts(positive[held, batch], votes, axis=1)

        pooled = np.zeros((4, len(self.grid), positive.shape[1]), np.int64)
        counted = parallel_map(count, jobs, self._threads, "tuning")
        for (_, batch), counts in zip(jobs, counted, strict=True):
            pooled[:, :, batch] += counts
        tp, fp, fn, tn = pooled
        return agf_from_counts(tp, fp, fn, tn, "standard")


#: Takes the training vectors, a seed and a number of threads.
MakeLearner = Callable[[Vectors, int, int], Learner]


def _search(
    make_learner: MakeLearner,
    data: Training,
    *,
    seed: int,
    threads: int,
    folds: int,
    tune: Mapping[str, Sequence[Any]],
    **fixed: Any,
) -> tuple[Learner, Search, Array]:
    """The learner, its search over all classes, and which of those have a training row."""
    grid = expand(fixed, tune)
    learner = make_learner(data.vectors, seed, threads)
    positive = data.labels[:, None] == np.arange(data.n_classes)
    search = Search(learner, data, positive, grid, folds=folds, seed=seed, threads=threads)
    return learner, search, positive.any(0)


def fit(make_learner: MakeLearner, data: Training, **settings: Any) -> Arrays:
    """Tune and train every class. `settings`: seed, threads, folds, tune and the learner's own."""
    learner, search, present = _search(make_learner, data, **settings)
    chosen = [
        ", ".join(f"{name}={value}" for name, value in search.grid[point].items())
        for point in search.choices.tolist()
    ]
    return learner.pack(search.best) | {"present": present, "chosen": np.array(chosen)}


def holdout(make_learner: MakeLearner, data: Training, test: Vectors, **settings: Any) -> Decision:
    """`fit` and `decide` in turn, with the votes under every point of the grid beside them."""
    learner, search, present = _search(make_learner, data, **settings)
    inputs = learner.read(test)
    best = decision(*learner.respond(search.best, inputs), present)
    grid = tuple({name: setting[name] for name in settings["tune"]} for setting in search.grid)
    grid_votes = np.array([learner.respond(models, inputs)[1] for models in search.models])
    return Decision(best.scores, best.votes, grid, grid_votes & present)


def decision(scores: Array, votes: Array, present: Array) -> Decision:
    """The problems' answers, in which a class without training rows never votes and ranks last."""
    return Decision(np.where(present, scores, scores.min(1, keepdims=True) - 1), votes & present)


def describe(state: Arrays, class_names: Sequence[str], models: Sequence[str]) -> str:
    """Each class's model, given as text, under a heading with the setting chosen for it."""
    return "\n\n".join(
        f"{name} against the rest ({chosen})\n{model}"
        for name, chosen, model in zip(class_names, state["chosen"], models, strict=True)
    )
