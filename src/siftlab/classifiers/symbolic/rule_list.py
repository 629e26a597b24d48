"""RIPPER (Cohen, 1995): rules for each class but the commonest, the rarest class first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.symbolic.description_length import error_bits, rule_bits
from siftlab.classifiers.symbolic.model import Branch, Condition, Outline
from siftlab.classifiers.symbolic.rules import (
    Grower,
    Rule,
    count,
    empty_rule,
    extend,
    grow_and_prune_sets,
)
from siftlab.classifiers.symbolic.table import Table
from siftlab.classifiers.tuning import Setting

SURPLUS_BITS = 64  # adding rules stops this far above the shortest description so far


def learn_rule_lists(
    table: Table, labels: Array, n_classes: int, grid: Sequence[Setting], seed: int
) -> list[Outline]:
    """A rule list for each setting."""
    return [_rule_list(table, labels, setting, np.random.default_rng(seed)) for setting in grid]


def _rule_list(table: Table, labels: Array, setting: Setting, rng: np.random.Generator) -> Outline:
    sizes = np.bincount(labels)
    *rarer, commonest = np.argsort(sizes, kind="stable").tolist()
    outline, rows, rows_of_later_classes = [], np.ones(len(labels), bool), len(labels)
    for label in rarer:
        positive = rows & (labels == label)
        if positive.any():
            share = float(sizes[label] / rows_of_later_classes)
            for rule in _OneClass(table, rows, positive, share, rng, **setting).learn():
                outline.append(Branch(0, rule.conditions, label))
                rows = rows & ~rule.covered
        rows_of_later_classes -= sizes[label]
    return [*outline, Branch(0, (), commonest)]


@dataclass(frozen=True)
class _OneClass:
    """The search for the rules of one class, among the rows that earlier classes' rules left."""

    table: Table
    rows: Array
    positive: Array
    fp_share: float
    rng: np.random.Generator
    min_cover: int
    prune_folds: int
    passes: int

    def learn(self) -> list[Rule]:
        rules = self._cover([])
        for _ in range(self.passes):
            rules = self._compress(self._cover(self._optimise(rules)))
        return rules

    def _cover(self, rules: list[Rule]) -> list[Rule]:
        """IREP*: add rules for the positives that are left, until one is poor or costs too much."""
        left, shortest = self._left_by(rules), self._bits(rules)
        while count(left & self.positive):
            growing, pruning = grow_and_prune_sets(left, self.positive, self.prune_folds, self.rng)
            rule = self._prune(self._grow(empty_rule(self.table), growing), pruning, whole=False)
            if not rule.conditions or not self._mostly_right(rule.covered & left):
                break
            bits = self._bits([*rules, rule])
            if bits > shortest + SURPLUS_BITS:
                break
            rules, left, shortest = [*rules, rule], left & ~rule.covered, min(shortest, bits)
        return rules

    def _optimise(self, rules: list[Rule]) -> list[Rule]:
        """Set each rule against a revision and a replacement; the shortest description wins."""
        rules, left = list(rules), self.rows
        for place, rule in enumerate(rules):
            if not count(left & rule.covered):
                continue
            growing, pruning = grow_and_prune_sets(left, self.positive, self.prune_folds, self.rng)
            pruning &= self._left_by(rules[place + 1 :])  # later rules decide the others anyway
            rivals = {rule.conditions: rule}
            for start in (rule, empty_rule(self.table)):
                rival = self._prune(self._grow(start, growing), pruning, whole=True)
                if rival.conditions:
                    rivals[rival.conditions] = rival
            if len(rivals) > 1:
                variants = [
                    [*rules[:place], rival, *rules[place + 1 :]] for rival in rivals.values()
                ]
                lengths = [self._bits(self._compress(variant, place + 1)) for variant in variants]
                rules[place] = variants[lengths.index(min(lengths))][place]
            left = left & ~rules[place].covered
        return rules

    def _compress(self, rules: list[Rule], first: int = 0) -> list[Rule]:
        """From the last rule back to `first`, drop each that does not pay for its own bits."""
        left_before = [self.rows]
        for rule in rules:
            left_before.append(left_before[-1] & ~rule.covered)
        kept, free = [], self.rows  # the later rules that stay, and the rows that they leave
        errors = self._error_bits(left_before[-1])
        for place in reversed(range(first, len(rules))):
            rule = rules[place]
            without = self._error_bits(left_before[place] & free)
            pays = errors + rule_bits(len(rule.conditions), self.table.n_conditions) < without
            if pays and self._mostly_right(left_before[place] & rule.covered):
                kept.append(rule)
                free = free & ~rule.covered
            else:
                errors = without
        return rules[:first] + kept[::-1]

    def _grow(self, rule: Rule, growing: Array) -> Rule:
        """Add conditions until the rule is pure, or would cover too few positives."""
        grower = Grower(self.table, self.positive)
        while cut := grower.best_cut(growing & rule.covered, least=1.0, smoothing=1):
            longer = extend(self.table, rule, Condition(cut.feature, cut.operator, cut.inside))
            if count(growing & longer.covered & self.positive) < self.min_cover:
                break
            rule = longer
        return rule

    def _prune(self, rule: Rule, pruning: Array, whole: bool) -> Rule:
        """The shortest beginning of the rule that does best on the pruning rows.

        Best is by precision, (p + 1) / (p + n + 2), or by the accuracy of the `whole` rule set.
        """
        size, positives = count(pruning), count(pruning & self.positive)
        best = shorter = empty_rule(self.table)
        best_worth = (positives + 1) / (size + 2)
        if not size:
            return rule
        for condition in rule.conditions:
            shorter = extend(self.table, shorter, condition)
            covered = shorter.covered & pruning
            n_covered, hits = count(covered), count(covered & self.positive)
            rejections = size - positives - (n_covered - hits)
            worth = (hits + rejections) / size if whole else (hits + 1) / (n_covered + 2)
            if worth > best_worth:
                best, best_worth = shorter, worth
        return best

    def _mostly_right(self, covered: Array) -> bool:
        return 2 * count(covered & self.positive) > count(covered)

    def _left_by(self, rules: Sequence[Rule]) -> Array:
        left = self.rows
        for rule in rules:
            left = left & ~rule.covered
        return left

    def _bits(self, rules: Sequence[Rule]) -> float:
        theory = sum(rule_bits(len(rule.conditions), self.table.n_conditions) for rule in rules)
        return theory + self._error_bits(self._left_by(rules))

    def _error_bits(self, left: Array) -> float:
        uncovered, misses = count(left), count(left & self.positive)
        covered, hits = count(self.rows) - uncovered, count(self.positive) - misses
        return error_bits(covered, uncovered, covered - hits, misses, self.fp_share)
