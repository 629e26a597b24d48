"""What one method answered on one split."""

import json
from dataclasses import dataclass

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.agf import confusion_counts
from siftlab.data.splits import Split
from siftlab.methods.classifying import Verdict
from siftlab.storage import load_arrays, save_arrays


@dataclass(frozen=True)
class Outcome:
    """Classes are numbers into `classes`; a photo of a work that a catalogue lacks has truth -1."""

    classes: Array  # str
    is_catalogue: Array  # a single bool
    rows: Array  # the test images, in the manifest
    truth: Array
    best: Array  # the class with the highest score, whether or not the photo is accepted
    score: Array
    accepted: Array
    counts: Array  # TP, FP, FN, TN x classes: each class against the rest, by that problem's sign
    grid: Array  # str: each setting that tuning tried, as JSON
    grid_counts: Array  # settings x `counts`

    @classmethod
    def of(cls, verdict: Verdict, classes: list[str], split: Split, truth: Array) -> "Outcome":
        decision = verdict.decision
        positive = truth[:, None] == np.arange(len(classes))
        tried = () if decision.grid_votes is None else decision.grid_votes
        return cls(
            classes=np.array(classes),
            is_catalogue=np.array(split.is_catalogue),
            rows=np.array(split.test),
            truth=truth,
            best=decision.scores.argmax(axis=1),
            score=decision.scores.max(axis=1),
            accepted=verdict.accepted,
            counts=np.array(confusion_counts(positive, decision.votes)),
            grid=np.array([json.dumps(setting) for setting in decision.grid], str),
            grid_counts=np.array([confusion_counts(positive, votes) for votes in tried]),
        )

    @classmethod
    def pooled(cls, folds: list["Outcome"]) -> "Outcome":
        """The out-of-fold answers of a cross-validation, as if from one split."""
        joined = {
            name: np.concatenate([getattr(fold, name) for fold in folds])
            for name in ("rows", "truth", "best", "score", "accepted")
        }
        summed = {
            name: np.sum([getattr(fold, name) for fold in folds], axis=0)
            for name in ("counts", "grid_counts")
        }
        return cls(**vars(folds[0]) | joined | summed)

    @property
    def predicted(self) -> Array:
        """The final answer: the best class, or -1 for "none of these"."""
        return np.where(self.accepted, self.best, -1)

    def save(self, path: str) -> None:
        save_arrays(path, vars(self))

    @classmethod
    def load(cls, path: str) -> "Outcome":
        return cls(**load_arrays(path))
