"""Train one method's classifier on one split, and classify the test images."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.vectors import Part
from siftlab.data.manifest import Manifest
from siftlab.evaluation.outcome import Outcome
from siftlab.jobs.scope import split_of, views_of
from siftlab.methods.classifying import Lesson, hold_out, side_by_side
from siftlab.methods.items import Item, training_items
from siftlab.methods.method import Method
from siftlab.schema import Settings
from siftlab.storage import StoredVectors


def run(
    inputs: Any,
    outputs: Any,
    threads: int,
    *,
    method: Settings,
    trial: Settings,
    parts: list[Settings],
) -> None:
    manifest, resolved = Manifest.load(inputs.manifest[0]), Method.from_block("", method)
    split, seed = split_of(manifest, trial), trial["seed"]
    answerable = split.train + split.models + ([] if split.is_catalogue else split.test)
    classes = sorted({manifest.labels[row] for row in answerable})
    number_of = {label: number for number, label in enumerate(classes)}
    labels = np.array([number_of.get(label, -1) for label in manifest.labels])

    train = training_items(resolved, split.train, views_of(manifest, split, resolved.views, seed))
    items = [*train, *map(Item, split.test)]
    vectors = side_by_side(resolved, [_part(resolved, files, items) for files in parts])
    groups = np.array(manifest.groups)
    lesson = Lesson.of(
        vectors.take(slice(len(train))), train, labels, groups, len(classes), split.fitted
    )
    verdict = hold_out(
        resolved, lesson, vectors.take(slice(len(train), None)), seed=seed, threads=threads
    )
    Outcome.of(verdict, classes, split, labels[split.test]).save(outputs.outcome)


def _part(method: Method, files: Settings, items: Sequence[Item]) -> Part:
    """A representation with one row for each item, in their order."""
    vectors = StoredVectors(files["vectors"], items)
    if not files["gram"] or not len(gram := np.load(files["gram"][0], mmap_mode="r")):
        return Part(vectors)
    rows = np.array([item.row for item in items])
    return Part(vectors, grams={method.classifier.algorithm.kernel: _Submatrix(gram, rows)})


@dataclass(frozen=True)
class _Submatrix:
    """The rows and columns `kept` of a square matrix, read on demand."""

    matrix: Array
    kept: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.kept), len(self.kept)

    def __getitem__(self, index: tuple[Array, slice]) -> Array:
        return np.take(self.matrix[self.kept[index[0]]], self.kept[index[1]], axis=1)
