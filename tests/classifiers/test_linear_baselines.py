from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from siftlab.classifiers import l2_svm, logistic
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Vectors

pytestmark = pytest.mark.parametrize(
    ("module", "peer"),
    [
        pytest.param(l2_svm, LinearSVC, id="l2_svm"),
        pytest.param(logistic, partial(LogisticRegression, solver="liblinear"), id="logistic"),
    ],
)


def compare(module, peer, values, labels, C, class_weight=None):
    """Our scores and scikit-learn's for the second half, after training on the first."""
    values, half = values.astype(np.float32), len(values) // 2
    data = Training(Vectors.of(values[:half]), labels[:half], labels.max() + 1, np.arange(half))
    state = module.fit(
        data, seed=0, threads=1, C=C, class_weight=class_weight or "none", folds=5, tune={}
    )
    theirs = OneVsRestClassifier(peer(C=C, class_weight=class_weight, tol=1e-9, max_iter=10_000))
    theirs.fit(values[:half].astype(float), labels[:half])
    ours = module.decide(state, Vectors.of(values[half:])).scores
    return ours, theirs.decision_function(values[half:])


@pytest.mark.parametrize(("C", "class_weight"), [(0.25, None), (8, "balanced"), (8192, None)])
@pytest.mark.parametrize(("rows", "width"), [(400, 8), (120, 100), (60, 1100)])
def test_equals_scikit_learn(module, peer, rows, width, C, class_weight):
    values, labels = make_classification(
        rows, width, n_informative=5, n_classes=3, weights=[0.15, 0.3], random_state=0
    )
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    ours, theirs = compare(module, peer, values, labels, C, class_weight)
    assert ours == pytest.approx(theirs, abs=0.005 * np.abs(theirs).max())


def test_columns_on_unlike_scales(module, peer):
    ours, theirs = compare(module, peer, *load_breast_cancer(return_X_y=True), C=1)
    assert ours[:, 1] == pytest.approx(theirs, abs=0.005 * np.abs(theirs).max())
