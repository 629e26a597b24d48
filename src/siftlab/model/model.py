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
from siftlab.methods.pictures import Source, load_picture
from siftlab.methods.representing import Vectoriser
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

    @property
    def is_catalogue(self) -> bool:
        return "threshold" in self.states.get("matcher", {})

    @cached_property
    def vectorisers(self) -> list[Vectoriser]:
        return list(map(Vectoriser, self.method.representations, self.vocabularies))

    def encode(self, source: Source, name: str) -> list[Array]:
        """One image's vector in each representation. Raises InputError for a bad image."""
        vectors = [
            vectoriser(vectoriser.representation.features(picture))
            for vectoriser, picture in zip(
                self.vectorisers, self._pictures(source, name), strict=True
            )
        ]
        # A catalogue refuses such an image; classes would get a label from the biases alone.
        if not self.is_catalogue and not any(vector.any() for vector in vectors):
            raise InputError(f"{name}: holds nothing to describe: the method finds nothing in it")
        return vectors

    def vectors(self, encoded: Sequence[list[Array]]) -> Vectors:
        """Some images' `encode`, as the classifier takes them."""
        parts = [Part(np.stack(rows)) for rows in zip(*encoded, strict=True)]
        return side_by_side(self.method, parts)

    def decide(self, encoded: Sequence[list[Array]]) -> Verdict:
        return decide(self.method, self.states, self.vectors(encoded))

    def encode_all(
        self, sources: Sequence[Source], threads: int, skipped: dict[int, str] | None = None
    ) -> Iterator[list[Array]]:
        """`encode` in order. One InputError names all bad images, unless `skipped` takes them."""
        problems: list[str] = []

        def attempt(at: int) -> list[Array] | InputError:
            work = self._pictures if problems else self.encode  # once one is bad, only check
            try:
                return work(sources[at], name_of(at, sources[at]))
            except InputError as error:
                return error

        with single_threaded_libraries():
            attempts = parallel_map(attempt, range(len(sources)), threads, "encoding")
            for at, found in enumerate(attempts):
                if isinstance(found, InputError) and skipped is not None:
                    skipped[at] = str(found)
                elif isinstance(found, InputError):
                    problems += found.problems
                elif not problems:
                    yield found
        if problems:
            raise InputError(*problems)

    def predict(
        self, sources: Sequence[Source], threads: int, skipped: dict[int, str] | None = None
    ) -> Iterator[Prediction]:
        encoded = self.encode_all(sources, threads, skipped)
        while batch := list(islice(encoded, _BATCH)):
            with single_threaded_libraries():
                verdict = self.decide(batch)
            yield from map(Prediction, verdict.decision.scores, verdict.accepted.tolist())

    def _pictures(self, source: Source, name: str) -> list[Array]:
        """The checked picture for each representation; those that want the same one share it."""
        forms = [part.features.form for part in self.method.representations]
        pictures = {form: load_picture(form, source) for form in dict.fromkeys(forms)}
        for picture in pictures.values():
            require_content(picture, name)
        return [pictures[form] for form in forms]


def name_of(position: int, source: Source) -> str:
    """How a message names an image."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"image {position}"
