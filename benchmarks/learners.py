"""C4.5, RIPPER and Ridor beside Weka's, and the tuned baselines beside scikit-learn's."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.svm import SVC, LinearSVC

from benchmarks.harness import Row, cpu_seconds
from siftlab.classifiers.estimators import C45Classifier, RidorClassifier, RipperClassifier
from siftlab.classifiers.interface import Training
from siftlab.classifiers.vectors import Vectors
from siftlab.methods.algorithms import algorithms
from tests import weka_oracle as weka

PEERS = [
    ("C4.5", C45Classifier, weka.J48),
    ("RIPPER", RipperClassifier, weka.JRIP),
    ("Ridor", RidorClassifier, weka.RIDOR),
]
CLASSES, FEATURES = 3, 20

TUNED_PEERS = {
    "gaussian_svm": SVC(),
    "l2_svm": LinearSVC(),
    "logistic": LogisticRegression(solver="liblinear"),
}
VIEWS, TIMED_CLASSES = 4, 3


def measure(data: Path, quick: bool) -> list[Row]:
    return beside_weka(2_000 if quick else 10_000) + beside_scikit_learn(30 if quick else 91)


def beside_scikit_learn(works: int) -> list[Row]:
    """Tune each class of a generated catalogue against the rest, on the default grid."""
    random, labels = np.random.default_rng(0), np.tile(np.arange(works), VIEWS)
    values = random.exponential(0.03, (len(labels), works))
    values[np.arange(len(labels)), labels] += random.uniform(0.2, 2, len(labels))
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    lesson = Training(Vectors.of(values), labels, works, np.arange(len(labels)))
    rows = []
    for kind, peer in TUNED_PEERS.items():
        algorithm = algorithms()["classifier"][kind]
        fit = partial(algorithm.load().fit, seed=0, threads=1, **algorithm.defaults)
        fit(lesson, tune={})  # loads the compiled kernels
        ours, _ = cpu_seconds(partial(fit, lesson))
        search = GridSearchCV(peer, algorithm.defaults["tune"], cv=KFold(5))
        searches = (partial(search.fit, values, labels == label) for label in range(TIMED_CLASSES))
        theirs = works * float(np.mean([cpu_seconds(one)[0] for one in searches]))
        task = f"`{kind}`, tuned for each of {works} classes, {len(labels)} x {works}"
        name = f"`GridSearchCV` over `{type(peer).__name__}`"
        rows.append(Row(task, ours, name, theirs, f"the peer scaled from {TIMED_CLASSES} classes"))
    return rows


def beside_weka(size: int) -> list[Row]:
    """Each side trains on either half of a table, and the faster of its two runs counts.

    Weka's time is its own clock of the training thread, so it holds no start-up and no reading.
    """
    table = weka.generated(2 * size, FEATURES, CLASSES, noise=0.05)
    halves = train_test_split(*table, test_size=0.5, random_state=0, stratify=table[1])
    values, labels = halves[:2], halves[2:]
    rows = []
    for name, estimator, peer in PEERS:
        with tempfile.TemporaryDirectory() as folder:
            theirs = weka.experiment(peer, {"generated": table}, 2, 1, Path(folder))["generated"]
        estimator().fit(values[0][:200], labels[0][:200])  # loads the compiled kernels
        runs = [cpu_seconds(partial(estimator().fit, values[i], labels[i])) for i in (0, 1)]
        accuracy = np.mean([runs[i][1].score(values[1 - i], labels[1 - i]) for i in (0, 1)])
        rows.append(
            Row(
                f"{name}, {size:,} x {FEATURES}, {CLASSES} classes",
                min(seconds for seconds, _ in runs),
                f"Weka's {peer.split('.')[1]}",
                min(fold.seconds for fold in theirs),
                f"held-out accuracy {accuracy:.1%}, "
                f"Weka {np.mean([fold.accuracy for fold in theirs]):.1%}",
            )
        )
    return rows
