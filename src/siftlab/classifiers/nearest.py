"""The nearest prototype: a class scores the greatest similarity to any of its images."""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.vectors import Vectors


def over_prototypes(labels: Array, n_classes: int) -> Arrays:
    """For vectors that are similarities to prototypes already. A label of -1 leaves one out."""
    return {"labels": labels, "n_classes": np.array(n_classes)}


def fit(data: Training, *, seed: int, threads: int) -> Arrays:
    """For other vectors: training rows are the prototypes, and similarity is the dot product."""
    return over_prototypes(data.labels, data.n_classes) | {"references": data.vectors.array()}


def decide(state: Arrays, vectors: Vectors) -> Decision:
    similarity = vectors.array()
    if "references" in state:
        similarity = similarity @ state["references"].T
    used = state["labels"] >= 0
    # A class with no prototype stays below a class that matches nothing.
    scores = np.full((int(state["n_classes"]), len(vectors)), -1, np.float32)
    np.maximum.at(scores, state["labels"][used], similarity.T[used])
    return Decision(scores.T, np.arange(len(scores)) == scores.argmax(axis=0)[:, None])
