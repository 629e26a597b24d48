"""The intersection SVM against LinearSVC on the kernel's explicit features."""

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from siftlab.classifiers import intersection_svm
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Part, Vectors

SETTINGS = {"seed": 0, "threads": 1, "C": 5, "class_weight": "none"}
WORDS = 32  # in each histogram


def unary(counts):
    """min(m, n) is the dot product of m ones and n ones."""
    return (counts[..., None] > np.arange(WORDS)).reshape(len(counts), -1) / WORDS**0.5


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("stored", [False, True])
def test_scores_are_those_of_the_explicit_features(classes, stored):
    random = np.random.default_rng(0)
    labels = np.arange(160) % classes
    counts = random.multinomial(WORDS, random.dirichlet(np.full(70, 5), classes)[labels])
    weights, halves = [0.8, 0.2], np.split(counts, 2, axis=1)
    parts = [
        Part(
            (half / WORDS).astype(np.float16),
            weight,
            {"intersection": (unary(half) @ unary(half).T).astype(np.float32)} if stored else {},
        )
        for half, weight in zip(halves, weights, strict=True)
    ]
    features = np.hstack([unary(half) * w**0.5 for half, w in zip(halves, weights, strict=True)])
    peer = LinearSVC(C=5, dual=False, tol=1e-10)
    expected = [
        peer.fit(features[:120], labels[:120] == label).decision_function(features[120:])
        for label in range(classes)
    ]

    data = Training(Vectors(parts, np.arange(120)), labels[:120], classes, np.arange(120))
    test = Vectors(parts, np.arange(120, 160))
    saved = intersection_svm.decide(intersection_svm.fit(data, **SETTINGS), test)
    for found in (saved, intersection_svm.holdout(data, test, **SETTINGS)):
        np.testing.assert_allclose(found.scores.T, expected, atol=1e-3)
