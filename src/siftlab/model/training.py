"""Training a model: the workflow's stages, run in order in one process."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from PIL import Image

from siftlab.arrays import Array, Arrays
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.errors import InputError
from siftlab.methods import classifying
from siftlab.methods.classifying import Lesson, side_by_side
from siftlab.methods.items import Item, choose_views, training_items
from siftlab.methods.method import Form, Method, Representation
from siftlab.methods.pictures import Source, open_picture, shrink_large
from siftlab.methods.representing import (
    Vectoriser,
    describe_all,
    learn_dictionary,
    sample_descriptors,
)
from siftlab.model.examples import Examples
from siftlab.model.model import Model
from siftlab.parallel import parallel_map, single_threaded_libraries

_THUMBNAIL_SIDE = 224
_KEPT_PICTURE_BYTES = 2**30
_MOST_ROWS_FOR_ONE_GRAM = 4000  # up to here, one Gram matrix serves the fit and the estimate


def train(method: Method, examples: Examples, *, seed: int, threads: int) -> tuple[Model, Lesson]:
    """The model, and what its classifier learned from, for `estimate` to use again."""
    classes = sorted(set(examples.labels))
    if len(classes) < 2 and not (examples.is_catalogue and method.classifier.kind == "nearest"):
        raise InputError(
            f"every image has the label {classes[0]!r}; a classifier needs two classes"
        )
    number_of = {label: number for number, label in enumerate(classes)}
    labels = np.array([number_of[label] for label in examples.labels])
    rows = range(len(labels))
    views = (
        choose_views(rows, examples.digests, method.views, seed) if examples.is_catalogue else []
    )
    items = training_items(method, rows, views)

    with single_threaded_libraries():
        dense = dict.fromkeys(
            part.features.form for part in method.representations if part.is_dense
        )
        shrunk = {form: _shrunk(examples, form, threads) for form in dense}
        fitted = [
            _represent(method, part, shrunk.get(part.features.form, examples), items, seed, threads)
            for part in method.representations
        ]
        vectors = side_by_side(method, [part for _, part in fitted])
        lesson = Lesson.of(vectors, items, labels, np.array(examples.groups), len(classes), rows)
        states = classifying.fit(method, lesson, seed=seed, threads=threads)
    thumbnails = _thumbnails(examples.sources, threads) if method.has_prototypes else {}
    vocabularies = [vocabulary for vocabulary, _ in fitted]
    return Model(method, classes, vocabularies, states, thumbnails, seed), lesson


def _shrunk(examples: Examples, form: Form, threads: int) -> Examples:
    """The same examples, with pictures in place of as many large images as there is room for."""
    sources = list(examples.sources)
    rows = range(len(sources))[: _KEPT_PICTURE_BYTES // form.most_bytes]
    for row, picture in shrink_large(form, examples.sources, rows, threads):
        sources[row] = picture
    return replace(examples, sources=sources)


def _represent(
    method: Method,
    representation: Representation,
    examples: Examples,
    items: list[Item],
    seed: int,
    threads: int,
) -> tuple[Arrays, Part]:
    """Fit one representation's vocabulary, and encode the items with it."""
    features, learner = representation.features, representation.vocabulary
    sources, rows = examples.sources, range(len(examples.sources))
    stored: dict[int, Arrays] = {}
    if representation.is_dense:
        samples = learner.settings["samples"]
        sample = sample_descriptors(
            features, sources, examples.digests, samples=samples, seed=seed, threads=threads
        )
        vocabulary = learn_dictionary(learner, sample, seed=seed, threads=threads)
    else:
        stored = describe_all(features, sources, rows, threads)
        vocabulary = learner(list(stored.values()), seed=seed, threads=threads)
    vectoriser = Vectoriser(representation, vocabulary)

    def encode(numbers: Sequence[int]) -> Array:
        chosen = [items[number] for number in numbers]
        vectors = vectoriser.encode_items(chosen, sources, stored, rows, seed=seed, threads=threads)
        first = next(vectors)
        return np.fromiter(chain([first], vectors), (first.dtype, len(first)), len(chosen))

    is_nearest_prototype = representation.has_prototypes and method.classifier.kind == "nearest"
    if is_nearest_prototype and not examples.is_catalogue:
        return vocabulary, Part(_OnDemand(encode, (len(items), len(rows))))
    return vocabulary, _with_gram(encode(range(len(items))), method, threads)


@dataclass(frozen=True)
class _OnDemand:
    """Vectors that fitting never reads. Only those that `estimate` holds out get computed."""

    encode: Callable[[Sequence[int]], Array]
    shape: tuple[int, int]

    def __getitem__(self, index: tuple[Array, slice]) -> Array:
        return self.encode(index[0].tolist())[:, index[1]]


def _with_gram(matrix: Array, method: Method, threads: int) -> Part:
    part, kernel = Part(matrix), method.classifier.algorithm.kernel
    if not kernel or method.has_prototypes or len(matrix) > _MOST_ROWS_FOR_ONE_GRAM:
        return part
    return replace(part, grams={kernel: Vectors.of(matrix).gram(kernel=kernel, threads=threads)})


def _thumbnails(sources: Sequence[Source], threads: int) -> Arrays:
    """Small JPEGs end to end, so that a match can be drawn without the original files."""

    def shrink(source: Source) -> bytes:
        picture, file = open_picture(source, _THUMBNAIL_SIDE, colour=True), io.BytesIO()
        Image.fromarray(picture).save(file, "JPEG", quality=70)
        return file.getvalue()

    files = list(parallel_map(shrink, sources, threads))
    starts = np.cumsum([0, *map(len, files)])
    return {"jpeg": np.frombuffer(b"".join(files), np.uint8), "starts": starts}
