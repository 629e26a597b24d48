"""The metrics in `scores.csv`. All are fractions."""

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.agf import agf_from_counts
from siftlab.evaluation.outcome import Outcome


def class_metrics(truth: Array, predicted: Array) -> dict[str, float]:
    """Both accuracies and the mean AGF, over the classes that have a test image."""
    tested, numbers, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    tp = np.bincount(numbers, truth == predicted)
    answers = np.sort(predicted)
    fp = np.searchsorted(answers, tested, "right") - np.searchsorted(answers, tested) - tp
    counts = tp, fp, sizes - tp, len(truth) - sizes - fp
    return {
        "accuracy": float(np.mean(truth == predicted)),
        "mean_class_accuracy": float(np.mean(tp / sizes)),
        "agf": float(agf_from_counts(*counts, form="standard").mean()),
        "agf_exchanged": float(agf_from_counts(*counts, form="exchanged").mean()),
    }


def metrics(outcome: Outcome) -> dict[str, float]:
    """In a catalogue, "none of these" is one more class, and three metrics take it apart."""
    found = class_metrics(outcome.truth, outcome.predicted)
    known = outcome.truth >= 0
    if outcome.is_catalogue and known.any():
        found["top1_accuracy"] = float(np.mean((outcome.best == outcome.truth)[known]))
        found["known_accuracy"] = float(np.mean((outcome.predicted == outcome.truth)[known]))
    if not known.all():
        found["unknown_refused"] = float(np.mean(~outcome.accepted[~known]))
    return found
