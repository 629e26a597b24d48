import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from siftlab import agf_score
from siftlab.classifiers import gaussian_svm, tuning
from siftlab.classifiers.folds import assign_folds
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.methods.algorithms import algorithms

TUNED = {kind: one for kind, one in algorithms()["classifier"].items() if "tune" in one.settings}
GAMMAS = [0.001, 0.3, 30]
SETTINGS = {
    "seed": 0,
    "threads": 1,
    "C": 10,
    "gamma": 1,
    "class_weight": "none",
    "folds": 5,
    "tune": {"gamma": GAMMAS},
}


def table():
    values, labels = make_classification(
        90, 6, n_informative=4, n_classes=3, weights=[0.15, 0.3], random_state=0
    )
    return values.astype(np.float32), labels


def training(values, labels, n_classes=3):
    return Training(Vectors.of(values), labels, n_classes, np.arange(len(labels)))


def test_the_last_name_of_a_grid_varies_fastest():
    grid = tuning.expand({"a": 0, "b": 0, "c": 9}, {"a": [1, 2], "b": [3, 4]})
    assert [tuple(setting.values()) for setting in grid] == [
        (1, 3, 9),
        (1, 4, 9),
        (2, 3, 9),
        (2, 4, 9),
    ]
    assert tuning.expand({"a": 0}, {}) == [{"a": 0}]


def test_all_seven_have_the_same_budget():
    sizes = [len(tuning.expand({}, one.defaults["tune"])) for one in TUNED.values()]
    assert sizes == [16] * 7


def test_the_choice_is_that_of_a_plain_loop_over_svc():
    values, labels = table()
    folds = PredefinedSplit(assign_folds(labels, np.arange(90), 5, np.random.default_rng(0)))

    def agf(gamma, side):
        return agf_score(side, cross_val_predict(SVC(C=10, gamma=gamma), values, side, cv=folds))

    best = [max(GAMMAS, key=lambda gamma: agf(gamma, labels == label)) for label in range(3)]
    assert gaussian_svm.fit(training(values, labels), **SETTINGS)["gamma"].tolist() == best


def test_grid_votes_are_those_of_each_setting_by_itself():
    values, labels = table()
    data, test = training(values[:60], labels[:60]), Vectors.of(values[60:])
    decision = gaussian_svm.holdout(data, test, **SETTINGS)
    assert decision.grid == tuple({"gamma": gamma} for gamma in GAMMAS)
    for point, votes in zip(decision.grid, decision.grid_votes, strict=True):
        state = gaussian_svm.fit(data, **SETTINGS | point | {"tune": {}})
        assert np.array_equal(votes, gaussian_svm.decide(state, test).votes)


def test_a_class_of_one_row_borrows_the_setting_of_the_others():
    values, labels = table()
    labels[0] = 3
    assert gaussian_svm.fit(training(values, labels, 4), **SETTINGS)["gamma"][3] == 0.3


def test_more_classes_than_a_batch_holds():
    n_classes = tuning.BATCH + 3
    labels = np.arange(3 * n_classes) % n_classes
    data = training(np.eye(n_classes, dtype=np.float32)[labels], labels, n_classes)
    decision = gaussian_svm.holdout(data, data.vectors, **SETTINGS | {"threads": 2})
    assert np.array_equal(decision.votes, labels[:, None] == np.arange(n_classes))


def test_a_group_is_never_on_both_sides_of_a_fold():
    groups, seen = np.arange(40) // 4, []

    class Spy:
        inputs = groups

        def train(self, rows, positive, grid):
            return [[set(groups[rows])] for _ in grid]

        def respond(self, models, inputs):
            seen.append((models[0], set(inputs)))
            return None, np.ones((len(inputs), 1), bool)

    data = Training(Vectors.of(np.zeros((40, 1))), groups % 2, 2, groups)
    tuning.Search(Spy(), data, data.labels[:, None] == 1, [{}, {}], folds=5, seed=0, threads=1)
    assert len(seen) == 10
    assert all(trained ^ held == set(groups) for trained, held in seen)


@pytest.mark.parametrize("kind", TUNED)
def test_other_test_rows_change_no_answer(kind):
    """The test rows share a matrix with the training rows, as they do in the workflow."""
    values, labels = table()
    grid = {name: tried[::3] for name, tried in TUNED[kind].defaults["tune"].items()}
    settings = TUNED[kind].defaults | {"seed": 0, "threads": 1, "folds": 3, "tune": grid}

    def first_test_rows():
        vectors = Vectors([Part(values)], np.arange(90))
        data = Training(vectors.take(slice(60)), labels[:60], 3, np.arange(60))
        return TUNED[kind].load().holdout(data, vectors.take(slice(60, 90)), **settings).scores[:10]

    before = first_test_rows()
    values[70:] = 100 * values[:20]
    assert np.array_equal(before, first_test_rows())
