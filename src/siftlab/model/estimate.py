"""How accurate a model is likely to be, from its training images alone."""

from dataclasses import replace

import numpy as np

from siftlab.classifiers.held_out import fold_count, held_out_folds
from siftlab.evaluation.metrics import class_metrics
from siftlab.methods.classifying import Lesson, decide, hold_out
from siftlab.model.model import Model
from siftlab.parallel import progress, single_threaded_libraries


def estimate(model: Model, lesson: Lesson, threads: int) -> str:
    """A sentence with the accuracy and how it was found.

    Only the classifier is fitted again. The vocabulary has seen the held-out images, but not
    their labels.
    """
    data, is_catalogue = lesson.data, lesson.simulated.any()
    if is_catalogue and model.method.classifier.kind == "nearest":
        views = data.take(lesson.simulated)
        best = decide(model.method, model.states, views.vectors).decision.scores.argmax(axis=1)
        accuracy = np.mean(best == views.labels)
        return f"Estimated accuracy: {accuracy:.1%} on {len(best)} simulated photos."

    testable = lesson.simulated if is_catalogue else True  # references are never tested
    folds = list(held_out_folds(data.labels, data.groups, model.seed, testable))
    answers = np.full(len(data.labels), -1)
    with single_threaded_libraries():
        for held in progress(folds, "cross-validating", len(folds)):
            rest = lesson.take(~held)
            if not is_catalogue:  # a held-out image must not answer as a prototype
                rest = replace(rest, prototype_labels=np.where(held, -1, lesson.prototype_labels))
            verdict = hold_out(
                model.method, rest, data.vectors.take(held), seed=model.seed, threads=threads
            )
            answers[held] = verdict.decision.scores.argmax(axis=1)
    tested = answers >= 0
    if not tested.any():
        return "No estimate of accuracy: there are too few independent images to hold any out."
    found = class_metrics(data.labels[tested], answers[tested])
    return (
        f"Cross-validated accuracy: {found['accuracy']:.1%} per image, "
        f"{found['mean_class_accuracy']:.1%} per class "
        f"({tested.sum():,} {'simulated photos' if is_catalogue else 'images'}, "
        f"in {len(folds)} of {fold_count(data.labels)} folds)."
    )
