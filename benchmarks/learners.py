"""C4.5, RIPPER and Ridor beside Weka's, training on 10,000 generated rows."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.model_selection import train_test_split

from benchmarks.harness import Row, cpu_seconds
from siftlab.classifiers.estimators import C45Classifier, RidorClassifier, RipperClassifier
from tests import weka_oracle as weka

PEERS = [
    ("C4.5", C45Classifier, weka.J48),
    ("RIPPER", RipperClassifier, weka.JRIP),
    ("Ridor", RidorClassifier, weka.RIDOR),
]
CLASSES, FEATURES = 3, 20


def measure(data: Path, quick: bool) -> list[Row]:
    """Each side trains on either half of a table, and the faster of its two runs counts.

    Weka's time is its own clock of the training thread, so it holds no start-up and no reading.
    """
    size = 2_000 if quick else 10_000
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
