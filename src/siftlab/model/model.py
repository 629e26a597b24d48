"""A fitted method, applied to new images. This imports neither scikit-learn nor pandas."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.data.images import require_content
from siftlab.errors import InputError
from siftlab.methods.classifying import States, Verdict, decide, side_by_side
from siftlab.methods.method import Method
from siftlab.methods.representing import Source, Vectoriser, load_picture
from siftlab.parallel import parallel_map, single_threaded_libraries

_BATCH = 256  # images that are classified together, since each batch reads all the weights


class Prediction(NamedTuple):
    """One image's score for every class, and whether the best one is an answer."""

    scores: Array
    accepted: bool

    @property
    def ranking(self) -> Array:
        """The classes, best first."""
        return np.argsort(-self.scores, kind="stable")


@dataclass(frozen=True)
class Model:
    """The resolved method and the state of each of its stages: all that a model file holds."""

    method: Method
    classes: list[Any]
    vocabularies: list[Arrays]
    states: States
    thumbnails: Arrays  # of the prototypes: `jpeg` files end to end, and their `starts`
    seed: int

    @cached_property
    def vectorisers(self) -> list[Vectoriser]:
        return list(map(Vectoriser, self.method.representations, self.vocabularies))

    def encode(self, source: Source, name: str) -> list[Array]:
        """One image's vector in each representation. Raises InputError for a bad image."""
        vectors = []
        for vectoriser in self.vectorisers:
            features = vectoriser.representation.features
            picture = load_picture(features, source)
            require_content(picture, name)
            vectors.append(vectoriser(features(picture)))
        return vectors

    def vectors(self, encoded: Sequence[list[Array]]) -> Vectors:
        """Some images' `encode`, as the classifier takes them."""
        parts = [Part(np.stack(rows)) for rows in zip(*encoded, strict=True)]
        return side_by_side(self.method, parts)

    def decide(self, encoded: Sequence[list[Array]]) -> Verdict:
        return decide(self.method, self.states, self.vectors(encoded))

    def encode_all(self, sources: Sequence[Source], threads: int) -> Iterator[list[Array]]:
        """`encode` in order. After a bad image, the rest are only checked, and all are named."""

        def encode(at: int) -> list[Array]:
            return self.encode(sources[at], name_of(at, sources[at]))

        done = 0
        try:
            with single_threaded_libraries():
                for vectors in parallel_map(encode, range(len(sources)), threads, "encoding"):
                    yield vectors
                    done += 1
        except InputError as error:
            raise InputError(
                *self.faults(sources, threads, done).values() or error.problems
            ) from None

    def predict(self, sources: Sequence[Source], threads: int) -> Iterator[Prediction]:
        encoded = self.encode_all(sources, threads)
        while batch := list(islice(encoded, _BATCH)):
            verdict = self.decide(batch)
            yield from map(Prediction, verdict.decision.scores, verdict.accepted.tolist())

    def faults(self, sources: Sequence[Source], threads: int, start: int = 0) -> dict[int, str]:
        """What is wrong with each image that `encode` would refuse, by position."""

        def fault(at: int) -> str:
            try:
                for part in self.method.representations:
                    require_content(
                        load_picture(part.features, sources[at]), name_of(at, sources[at])
                    )
            except InputError as error:
                return str(error)
            return ""

        found = parallel_map(fault, range(start, len(sources)), threads, "checking")
        return {at: problem for at, problem in enumerate(found, start) if problem}


def name_of(position: int, source: Source) -> str:
    """How a message names an image."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"image {position}"
