"""C4.5, RIPPER and Ridor, by hand and by brute force; test_weka.py sets them beside Weka."""

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.datasets import load_iris

from siftlab import C45Classifier, RidorClassifier, RipperClassifier
from siftlab.classifiers import c45, ridor, ripper
from siftlab.classifiers.interface import Training
from siftlab.classifiers.symbolic import learner
from siftlab.classifiers.symbolic.model import AT_LEAST, AT_MOST, Condition
from siftlab.classifiers.symbolic.rules import Grower
from siftlab.classifiers.symbolic.splits import best_split
from siftlab.classifiers.symbolic.table import Table
from siftlab.classifiers.vectors import Vectors

ESTIMATORS = [C45Classifier, RipperClassifier, RidorClassifier]
SETTINGS = {
    c45: {"confidence": 0.25, "min_leaf": 2},
    ripper: {"min_cover": 2, "prune_folds": 3, "passes": 2},
    ridor: {"min_cover": 2, "prune_folds": 3},
}


def fit(module, values, labels):
    data = Training(Vectors.of(values), labels, labels.max() + 1, np.arange(len(labels)))
    return module.fit(data, seed=0, threads=1, folds=5, tune={}, **SETTINGS[module])


def noisy_table(seed, n_classes):
    """With many tied values."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, n_classes, 80)
    return (rng.normal(size=(80, 4)) + labels[:, None] * rng.normal(size=4)).round(1), labels


@pytest.mark.parametrize("seed", range(5))
def test_a_split_has_the_best_gain_ratio_among_the_better_gains(seed):
    values, labels = noisy_table(seed, 3)

    def bits(rows):
        return rows.mean() * entropy(np.bincount(labels[rows]), base=2)

    found = []
    for feature, column in enumerate(values.T):
        cuts = [column <= value for value in np.unique(column)]
        cuts = [below for below in cuts if 3 <= below.sum() <= 77]
        below = min(cuts, key=lambda below: bits(below) + bits(~below))
        gain = bits(labels >= 0) - bits(below) - bits(~below) - np.log2(len(cuts)) / 80
        if gain > 0:
            found.append((gain, gain / entropy(np.bincount(below), base=2), feature, below.sum()))
    average = np.mean([gain for gain, *_ in found])
    expected = max(candidate[1:] for candidate in found if candidate[0] >= average)[1:]
    table = Table(values)
    assert best_split(table, table.order, labels, np.bincount(labels), 3.0) == expected


@pytest.mark.parametrize("seed", range(5))
def test_a_condition_has_the_best_foil_gain(seed):
    values, labels = noisy_table(seed, 2)
    positive, rows = labels == 1, np.arange(80) % 4 > 0

    def gain(condition):
        kept = positive[rows & condition.holds(values[:, condition.feature])]
        before = (positive[rows].sum() + 1) / (rows.sum() + 1)
        return kept.sum() * np.log2((kept.sum() + 1) / (len(kept) + 1) / before)

    best = max(
        gain(Condition(feature, operator, value))
        for feature, column in enumerate(values[rows].T)
        for operator in (AT_MOST, AT_LEAST)
        for value in column
    )
    cut = Grower(Table(values), positive).best_cut(rows, least=1.0, smoothing=1)
    assert gain(Condition(cut.feature, cut.operator, cut.inside)) == pytest.approx(best)


def test_the_well_known_tree_of_iris():
    iris = load_iris()
    tree = C45Classifier().fit(iris.data, iris.target_names[iris.target])
    assert tree.describe(["a", "b", "length", "width"]).splitlines() == [
        "width <= 0.6: setosa (50/0)",
        "width > 0.6",
        "|   width <= 1.7",
        "|   |   length <= 4.9: versicolor (48/1)",
        "|   |   length > 4.9",
        "|   |   |   width <= 1.5: virginica (3/0)",
        "|   |   |   width > 1.5: versicolor (3/1)",
        "|   width > 1.7: virginica (46/1)",
    ]


@pytest.mark.parametrize(
    ("module", "lines"),
    [
        (c45, ["x1 <= 0: the rest (30/0)", "x1 > 0: rare (10/0)"]),
        (ripper, ["x1 >= 1: rare (10/0)", "otherwise: the rest (30/0)"]),
        (ridor, ["x1 >= 0.5: rare (10/0)", "otherwise: the rest (30/0)"]),
    ],
)
def test_each_class_prints_its_tree_or_rules(module, lines):
    labels = np.repeat([0, 1], [30, 10])
    state = fit(module, np.column_stack([np.ones(40), labels]), labels)
    common, rare = module.describe(state, ["common", "rare"]).split("\n\n")
    assert common.startswith("common against the rest (")
    chosen = ", ".join(f"{name}={value}" for name, value in SETTINGS[module].items())
    assert rare.splitlines() == [f"rare against the rest ({chosen})", *lines]


@pytest.mark.parametrize("module", SETTINGS)
def test_of_many_columns_the_telling_one_is_found_and_keeps_its_number(module):
    labels = np.repeat([0, 1], [30, 10])
    values = 100 * np.random.default_rng(0).normal(size=(40, 4 * learner.MAX_COLUMNS))
    values[:, :600], values[:, 1999] = 0.1, -labels
    state = fit(module, values, labels)
    assert set(state["feature"]) == {1999}
    assert np.array_equal(module.decide(state, Vectors.of(values)).votes[:, 1], labels)


@pytest.mark.parametrize("module", [ripper, ridor])
def test_rules_part_neighbouring_floats(module):
    labels = np.repeat([0, 1], [20, 10])
    values = (1 + (labels[:, None] + 1) * 2.0**-23).astype(np.float32)
    decision = module.decide(fit(module, values, labels), Vectors.of(values))
    assert np.array_equal(decision.votes[:, 1], labels)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_box_is_found_through_noisy_labels(estimator):
    rng = np.random.default_rng(0)
    values = rng.random((2000, 4))
    inside = (values[:, 0] > 0.5) & (values[:, 2] < 0.6)
    model = estimator().fit(values[:1000], inside[:1000] ^ (rng.random(1000) < 0.05))
    assert model.score(values[1000:], inside[1000:]) > 0.97


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_with_nothing_to_go_on_the_commonest_class_wins(estimator):
    model = estimator().fit(np.ones((10, 2)), list("aaabbbbbbb"))
    assert model.describe() == "always: b (10/3)"
    assert model.predict_proba([[0, 5]]).tolist() == [[0.3, 0.7]]
