"""The stages from vectors to labels. The workflow's jobs and a model both run these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers import balance, nearest, rejection
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.linear_svm import MAX_GRAM_ROWS
from siftlab.classifiers.vectors import Matrix, Part, Vectors
from siftlab.methods.items import Item
from siftlab.methods.method import Method, Step

#: What a catalogue answers for a photo that shows none of its works.
NONE_OF_THESE = "none of these"

#: The fitted arrays of the `classifier`, of the `balance` between uneven classes and, in a
#: catalogue, of the `matcher` that refuses photos.
States = dict[str, Arrays]


@dataclass(frozen=True)
class Lesson:
    """All that the classifier stage learns from."""

    data: Training
    simulated: Array  # bool: the rows that are simulated views; a catalogue has some, classes none
    prototype_labels: Array  # the label of each image that the vocabulary was fitted on

    @classmethod
    def of(
        cls,
        vectors: Vectors,
        items: Sequence[Item],
        labels: Array,
        groups: Array,
        n_classes: int,
        fitted_rows: Sequence[int],
    ) -> "Lesson":
        """`vectors` has a row for each item; `labels` and `groups` have one for each image."""
        rows = np.array([item.row for item in items])
        simulated = np.array([item.view > 0 for item in items])
        # All that a catalogue knows of a work comes from one image, so folds must part its views.
        item_groups = np.arange(len(items)) if simulated.any() else groups[rows]
        data = Training(vectors, labels[rows], n_classes, item_groups)
        return cls(data, simulated, labels[list(fitted_rows)])

    def take(self, rows: Array) -> "Lesson":
        return Lesson(self.data.take(rows), self.simulated[rows], self.prototype_labels)


@dataclass(frozen=True)
class Verdict:
    """The classifier's decision for some images, and whether a catalogue accepts each."""

    decision: Decision
    accepted: Array


def side_by_side(method: Method, parts: Sequence[Part]) -> Vectors:
    """All rows of the method's representations. Weights are scaled to sum to 1."""
    total = sum(representation.weight for representation in method.representations)
    pairs = zip(parts, method.representations, strict=True)
    weighted = [
        replace(part, weight=representation.weight / total) for part, representation in pairs
    ]
    return Vectors(weighted, np.arange(parts[0].matrix.shape[0]))


def fit(method: Method, lesson: Lesson, *, seed: int, threads: int) -> States:
    """Fit the classifier and, for a catalogue, the threshold below which it refuses a photo."""
    states = _fit_matcher(method, lesson)
    if method.classifier.kind != "nearest":
        module, settings = method.classifier.algorithm.load(), method.classifier.settings
        data = replace(lesson.data, vectors=_scaled(method, lesson.data.vectors))
        states |= _fit_balance(method.classifier, data, seed, threads)
        states["classifier"] = module.fit(data, seed=seed, threads=threads, **settings)
    return states


def decide(method: Method, states: States, vectors: Vectors) -> Verdict:
    """Score every class for each row."""
    decision = None
    if "classifier" in states:
        module = method.classifier.algorithm.load()
        decision = module.decide(states["classifier"], _scaled(method, vectors))
    return _verdict(method, states, vectors, decision)


def hold_out(method: Method, lesson: Lesson, test: Vectors, *, seed: int, threads: int) -> Verdict:
    """`fit` and then `decide`, by the classifier's short cut where it has one."""
    short_cut = getattr(method.classifier.algorithm.load(), "holdout", None)
    if short_cut is None:
        return decide(method, fit(method, lesson, seed=seed, threads=threads), test)
    data = replace(lesson.data, vectors=_scaled(method, lesson.data.vectors))
    settings = method.classifier.settings
    decision = short_cut(data, _scaled(method, test), seed=seed, threads=threads, **settings)
    states = _fit_matcher(method, lesson) | _fit_balance(method.classifier, data, seed, threads)
    return _verdict(method, states, test, decision)


def _fit_balance(classifier: Step, data: Training, seed: int, threads: int) -> States:
    """The classifiers that have `tune` judge each class against the rest by themselves."""
    settings, kernel = classifier.settings, classifier.algorithm.kernel
    wanted = settings.get("class_weight") == "balanced" and "tune" not in settings
    if not wanted or not balance.is_uneven(data.labels):
        return {}
    if len(data.labels) <= MAX_GRAM_ROWS:  # then this is all that the folds read
        gram = data.vectors.gram(kernel=kernel, threads=threads)
        data = replace(data, vectors=Vectors([Part(gram, 1, {kernel: gram})], np.arange(len(gram))))
    answer = partial(classifier.algorithm.load().holdout, seed=seed, threads=threads, **settings)
    return {"balance": {"offsets": balance.fit_offsets(data, answer, seed)}}


def _fit_matcher(method: Method, lesson: Lesson) -> States:
    is_catalogue = lesson.simulated.any()
    if not is_catalogue and method.classifier.kind != "nearest":
        return {}
    if method.has_prototypes:
        matcher = nearest.over_prototypes(lesson.prototype_labels, lesson.data.n_classes)
    else:
        matcher = nearest.fit(lesson.data.take(~lesson.simulated), seed=0, threads=1)
    if is_catalogue:
        views = lesson.data.take(lesson.simulated)
        similarity = _match(method, matcher, views.vectors).scores
        matcher["threshold"] = np.array(rejection.fit_threshold(similarity, views.labels))
    return {"matcher": matcher}


def _match(method: Method, matcher: Arrays, vectors: Vectors) -> Decision:
    """Each class's similarity, from the kernel values as they are, where the method has any."""
    for part, representation in zip(vectors.parts, method.representations, strict=True):
        if representation.has_prototypes:
            return nearest.decide(matcher, Vectors([Part(part.matrix)], vectors.rows))
    return nearest.decide(matcher, vectors)


def _verdict(
    method: Method, states: States, vectors: Vectors, decision: Decision | None
) -> Verdict:
    accepted = np.ones(len(vectors), bool)
    if decision and "balance" in states:
        decision = replace(decision, scores=decision.scores + states["balance"]["offsets"])
    if "matcher" in states:
        matched = _match(method, states["matcher"], vectors)
        if "threshold" in states["matcher"]:
            winners = (decision or matched).scores.argmax(axis=1)
            evidence = rejection.evidence(matched.scores)[np.arange(len(vectors)), winners]
            accepted = evidence > states["matcher"]["threshold"]
        decision = decision or replace(matched, votes=matched.votes & accepted[:, None])
    assert decision is not None
    return Verdict(decision, accepted)


def _scaled(method: Method, vectors: Vectors) -> Vectors:
    """Scale each row of kernel values to unit length, as the other representations are already."""
    parts = [
        Part(_UnitRows(part.matrix), part.weight) if representation.has_prototypes else part
        for part, representation in zip(vectors.parts, method.representations, strict=True)
    ]
    return Vectors(parts, vectors.rows)


@dataclass(frozen=True)
class _UnitRows:
    matrix: Matrix

    @property
    def shape(self) -> tuple[int, ...]:
        return self.matrix.shape

    def __getitem__(self, index: tuple[Array, slice]) -> Array:
        rows = self.matrix[index[0], :]
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return rows[:, index[1]] / np.where(lengths > 0, lengths, 1)
