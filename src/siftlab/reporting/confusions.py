"""Which classes a method takes for which, over all its repeats. No table of all pairs is built."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from siftlab.arrays import Array
from siftlab.evaluation.results import Repeat
from siftlab.methods.classifying import NONE_OF_THESE


class Pair(NamedTuple):
    """Images of the class `truth` that were called `answer`."""

    truth: int
    answer: int
    mistakes: int
    tests: int  # of `truth`
    rows: list[int]  # of those images in the manifest, the most often mistaken first


@dataclass(frozen=True)
class Confusions:
    """One entry for each prediction. Classes are numbers into `names`."""

    names: list[str]  # in a catalogue, "none of these" follows the works
    has_refusals: bool
    truth: Array
    answers: Array
    rows: Array

    @classmethod
    def of(cls, repeats: Sequence[Repeat]) -> "Confusions":
        """Repeats that leave out different works number their classes differently."""
        outcomes = [repeat.outcome for repeat in repeats]
        labels = np.unique(np.concatenate([outcome.classes for outcome in outcomes]))
        truth, answers = [], []
        for outcome in outcomes:
            numbers = np.append(np.searchsorted(labels, outcome.classes), len(labels))
            truth.append(numbers[outcome.truth])
            answers.append(numbers[outcome.predicted])
        has_refusals = bool(outcomes[0].is_catalogue)
        names = labels.tolist() + [NONE_OF_THESE] * has_refusals
        rows = np.concatenate([outcome.rows for outcome in outcomes])
        return cls(names, has_refusals, np.concatenate(truth), np.concatenate(answers), rows)

    @property
    def tests(self) -> Array:
        return np.bincount(self.truth, minlength=len(self.names))

    def is_refusal(self, number: int) -> bool:
        return self.has_refusals and number == len(self.names) - 1

    def matrix(self, classes: Array) -> Array:
        """For these classes, the share of each one's test images that got each as the answer."""
        places = np.full(len(self.names), len(classes))
        places[classes] = np.arange(len(classes))
        counts = _counts(places[self.truth], places[self.answers], len(classes) + 1)
        return _by_row(counts)[:-1, :-1]

    def overview(self, side: int) -> Array:
        """The whole matrix, neighbouring classes merged so that at most `side` remain."""
        side = min(side, len(self.names))
        blocks = np.arange(len(self.names)) * side // len(self.names)
        return _by_row(_counts(blocks[self.truth], blocks[self.answers], side))

    def worst_pairs(self, count: int) -> list[Pair]:
        """By share of the true class's tests, so that large classes do not fill the list."""
        codes, tests = self.truth * len(self.names) + self.answers, self.tests
        wrong, mistakes = np.unique(codes[self.truth != self.answers], return_counts=True)
        shares, pairs = mistakes / tests[wrong // len(self.names)], []
        for at in np.lexsort((-mistakes, -shares))[:count]:
            truth, answer = divmod(int(wrong[at]), len(self.names))
            rows, times = np.unique(self.rows[codes == wrong[at]], return_counts=True)
            by_times = rows[np.argsort(-times, kind="stable")].tolist()
            pairs.append(Pair(truth, answer, int(mistakes[at]), int(tests[truth]), by_times))
        return pairs

    def worst_classes(self, count: int) -> Array:
        """All classes if there are no more than `count`; else those of the worst pairs."""
        if len(self.names) <= count:
            return np.arange(len(self.names))
        involved = dict.fromkeys(number for pair in self.worst_pairs(count) for number in pair[:2])
        return np.array(sorted(list(involved)[:count], key=self.is_refusal), int)


def _counts(truth: Array, answers: Array, side: int) -> Array:
    return np.bincount(truth * side + answers, minlength=side * side).reshape(side, side)


def _by_row(counts: Array) -> Array:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
