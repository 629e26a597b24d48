"""Ridor, the ripple-down rule learner: a default class, exceptions to it, and exceptions to those.

Exceptions are found by incremental reduced-error pruning (Fürnkranz and Widmer, 1994).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.symbolic.model import INNER, Branch, Condition, Outline
from siftlab.classifiers.symbolic.rules import (
    Grower,
    Rule,
    count,
    empty_rule,
    extend,
    grow_and_prune_sets,
)
from siftlab.classifiers.symbolic.table import Table, least_side
from siftlab.classifiers.tuning import Setting


def learn_ripple_down_rules(
    table: Table, labels: Array, n_classes: int, grid: Sequence[Setting], seed: int
) -> list[Outline]:
    """Nested rules for each setting."""
    rows = np.ones(len(labels), bool)
    return [
        _Ridor(table, labels, np.random.default_rng(seed), **setting).outline(rows, 0)
        for setting in grid
    ]


@dataclass(frozen=True)
class _Ridor:
    table: Table
    labels: Array
    rng: np.random.Generator
    min_cover: int
    prune_folds: int

    def outline(self, rows: Array, depth: int) -> Outline:
        """The branches that decide these rows. Below an exception, the default is no candidate."""
        default, exceptions = self._best_default(rows)
        outline, rows = [], rows & (self.labels != default)
        for rule in exceptions:
            below = self.outline(rows & rule.covered, depth + 1)
            if len(below) == 1:
                outline.append(Branch(depth, rule.conditions, below[0].label))
            else:
                outline += [Branch(depth, rule.conditions, INNER), *below]
            rows = rows & ~rule.covered
        return [*outline, Branch(depth, (), default)]

    def _best_default(self, rows: Array) -> tuple[int, list[Rule]]:
        """The class that, with its exceptions, is expected to get the most rows right."""
        sizes = np.bincount(self.labels[rows])
        default, most_right = int(sizes.argmax()), float(sizes.max())
        best: list[Rule] = []
        candidates = np.flatnonzero(sizes >= self.prune_folds).tolist()
        if len(candidates) > 1:
            for label in candidates:
                exceptions, right = self._exceptions(rows, self.labels != label)
                if right > most_right:
                    default, best, most_right = label, exceptions, right
        return default, best

    def _exceptions(self, rows: Array, positive: Array) -> tuple[list[Rule], float]:
        """Rules for the positive rows, and how many rows they and the default should get right."""
        rules, right = [], 0.0
        while count(rows & positive) >= self.prune_folds:
            growing, pruning = grow_and_prune_sets(rows, positive, self.prune_folds, self.rng)
            rule, precision = self._grow_and_prune(growing, pruning, positive)
            if precision < 0.5:
                break
            rules.append(rule)
            right += count(rows & rule.covered & positive)
            rows = rows & ~rule.covered
        return rules, right + count(rows & ~positive)

    def _grow_and_prune(
        self, growing: Array, pruning: Array, positive: Array
    ) -> tuple[Rule, float]:
        """A rule grown until pure, less the last conditions that lower its precision; and that."""
        grower, rule, stages = Grower(self.table, positive), empty_rule(self.table), []
        while cut := grower.best_cut(growing, least_side(count(growing), 2, self.min_cover), 0):
            midpoint = (cut.inside + cut.outside) / 2
            threshold = cut.inside if midpoint == cut.outside else midpoint  # neighbouring floats
            rule = extend(self.table, rule, Condition(cut.feature, cut.operator, threshold))
            growing, pruning = growing & rule.covered, pruning & rule.covered
            stages.append((rule, count(pruning & positive) / max(count(pruning), 1)))
        while len(stages) > 1 and stages[-1][1] < stages[-2][1]:
            stages.pop()
        return stages[-1] if stages else (rule, 0.0)
