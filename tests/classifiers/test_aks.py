import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from siftlab import AKSClassifier
from siftlab.classifiers import aks, gaussian_svm
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Vectors

FIXED = {"seed": 0, "threads": 1, "C": 10, "gamma": 0.5, "folds": 5, "tune": {}}


def problem(weights, seed=0):
    """Training values, their labels, and test values."""
    values, labels = make_classification(
        300, 5, n_informative=3, n_classes=len(weights), weights=weights, random_state=seed
    )
    values = (values / 2).astype(np.float32)
    return values[:150], labels[:150], values[150:]


def training(values, labels):
    return Training(Vectors.of(values), labels, labels.max() + 1, np.arange(len(labels)))


def svc(**settings):
    return SVC(C=10, gamma=0.5, tol=1e-6, **settings)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("weights", [[0.85, 0.15], [0.15, 0.85], [0.6, 0.3, 0.1]])
def test_without_scaling_it_is_svc(weights, class_weight):
    values, labels, test = problem(weights)
    ours = AKSClassifier(k1=0, k2=0, balanced=bool(class_weight)).fit(values, labels)
    theirs = OneVsRestClassifier(svc(class_weight=class_weight)).fit(values, labels)
    assert ours.decision_function(test) == pytest.approx(theirs.decision_function(test), abs=2e-3)
    assert np.array_equal(ours.predict(test), theirs.predict(test))


@pytest.mark.parametrize("padding", [0, aks.NARROW])
def test_the_gaussian_svm_is_svc(padding):
    values, labels, test = problem([0.6, 0.3, 0.1])
    expected = OneVsRestClassifier(svc()).fit(values, labels).decision_function(test)
    values, test = (np.pad(part, ((0, 0), (padding, 0))) for part in (values, test))
    state = gaussian_svm.fit(training(values, labels), class_weight="none", **FIXED)
    assert gaussian_svm.decide(state, Vectors.of(test)).scores == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(("k1", "k2"), [(0.1, 0.5), (2.5, 0), (0, 2.5), (0.5, 0.5)])
def test_equations_13_to_15_by_two_svcs(k1, k2):
    values, labels, test = problem([0.8, 0.2], seed=1)
    first = svc().fit(values, labels)

    def factor(rows):
        response = first.decision_function(rows)
        return np.exp(-np.where(response >= 0, k1, k2) * response**2)

    def scaled_kernel(rows):
        gram = rbf_kernel(rows.astype(float), values.astype(float), gamma=0.5)
        return factor(rows)[:, None] * gram * factor(values)

    second = svc(kernel="precomputed").fit(scaled_kernel(values), labels)
    expected = second.decision_function(scaled_kernel(test))
    clear = np.abs(expected) > 0.01
    assert clear.mean() > 0.9

    state = aks.fit(training(values, labels), k1=k1, k2=k2, class_weight="none", **FIXED)
    assert state["bias"][1] == pytest.approx(second.intercept_[0], abs=5e-3)
    decision = aks.decide(state, Vectors.of(test))
    assert np.array_equal(decision.votes[clear, 1], expected[clear] > 0)

    # A score has the second SVM's sign, and among rows of one sign the first SVM's order.
    response = first.decision_function(test)
    for side in (decision.votes[:, 1], ~decision.votes[:, 1]):
        in_order = response[side][decision.scores[side, 1].argsort()]
        assert np.diff(in_order).min() > -5e-3


def test_the_rarer_class_is_positive_whatever_its_label():
    values, labels, test = problem([0.85, 0.15])
    one, other = (AKSClassifier(k1=2.5, k2=0.1).fit(values, y) for y in (labels, 1 - labels))
    assert np.array_equal(one.decision_function(test), -other.decision_function(test))


def test_a_list_is_searched_and_a_number_is_kept():
    values, labels, _ = problem([0.85, 0.15])
    model = AKSClassifier(k1=1e6, k2=np.array([1e6, 0.1])).fit(values, labels)
    assert model.k1_.tolist() == [1e6]
    assert model.k2_.tolist() == [0.1]  # the other leaves nothing of any row


def test_an_offset_costs_no_precision():
    values, labels, test = problem([0.85, 0.15])
    near, far = (
        AKSClassifier(k1=0, k2=0).fit(values + shift, labels).decision_function(test + shift)
        for shift in np.array([0, 1e7])
    )
    assert near == pytest.approx(far, abs=2e-3)
