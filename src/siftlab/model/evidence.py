"""Why a model gave an image its best label. `reporting/explanations.py` draws what is found."""

import io
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image
from PIL.ImageFilter import GaussianBlur

from siftlab.arrays import Array, Arrays
from siftlab.methods.pictures import Source, load_picture, open_picture
from siftlab.methods.representing import Vectoriser
from siftlab.model.model import Model

#: The classifiers whose score is `weights[class] @ vector + bias[class]`.
_LINEAR = ("linear_svm", "least_squares", "l2_svm", "logistic")
#: An image is blurred a tile at a time, with this many tiles along each side.
TILES = 5


class Matches(NamedTuple):
    """The keypoints that an image shares with one prototype, as `Embedding.matches` gives them."""

    reference: Array  # the prototype's picture
    matches: Arrays
    is_of_class: bool  # false where the model does not know which prototypes the class has


class Shares(NamedTuple):
    """What each part of an image adds to a class's score."""

    boxes: Array  # left, top, right, bottom, as fractions of the picture
    values: Array
    is_exact: bool  # patches' votes, which with the bias sum to the score; or else blurred tiles


def evidence(model: Model, source: Source, number: int) -> Matches | Shares:
    """The evidence for the class of that number, in the most direct form that the method allows."""
    if model.method.has_prototypes:
        return _matches(model, source, number)
    can_vote = all(hasattr(vectoriser.encoder, "votes") for vectoriser in model.vectorisers)
    if can_vote and model.method.classifier.kind in _LINEAR:
        return _votes(model, source, number)
    return _blurred_tiles(model, source, number)


def best_matches(vectoriser: Vectoriser, graph: Arrays, candidates: Array) -> tuple[int, Arrays]:
    """The prototype among `candidates` that is most like the graph, and the matches with it."""
    best = candidates[0]
    if len(candidates) > 1:
        best = candidates[vectoriser(graph)[candidates].argmax()]
    return int(best), vectoriser.encoder.matches(graph, int(best))


def _matches(model: Model, source: Source, number: int) -> Matches:
    vectoriser = next(v for v in model.vectorisers if v.representation.has_prototypes)
    features, starts = vectoriser.representation.features, model.thumbnails["starts"]
    labels = model.states.get("matcher", {}).get("labels")
    candidates = np.arange(len(starts) - 1) if labels is None else np.flatnonzero(labels == number)
    best, matches = best_matches(
        vectoriser, features(load_picture(features.form, source)), candidates
    )
    jpeg = model.thumbnails["jpeg"][starts[best] : starts[best + 1]].tobytes()
    reference = np.asarray(Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB"))
    return Matches(reference, matches, labels is not None)


def _votes(model: Model, source: Source, number: int) -> Shares:
    """Each representation meets its own columns of the class's weights, scaled as in a fusion."""
    weights = model.states["classifier"]["weights"][number].astype(np.float32)
    parts = model.vectors([model.encode(source, "image")]).parts
    boxes, values, start = [], [], 0
    for vectoriser, part in zip(model.vectorisers, parts, strict=True):
        features, width = vectoriser.representation.features, part.matrix.shape[1]
        picture = load_picture(features.form, source)
        found = features(picture)
        direction = weights[start : start + width] * np.float32(part.weight**0.5)
        values.append(vectoriser.encoder.votes(found, direction))
        reach = found["patches"][found["scales"], None] / 2 / picture.shape[1::-1]
        boxes.append(np.hstack([found["positions"] - reach, found["positions"] + reach]))
        start += width
    return Shares(np.concatenate(boxes), np.concatenate(values), is_exact=True)


def _blurred_tiles(model: Model, source: Source, number: int) -> Shares:
    """How far the score falls when a tile is blurred away: any method allows this."""
    side = max(part.features.settings["max_side"] for part in model.method.representations)
    picture = open_picture(source, side, colour=True)
    corners = product(range(TILES), repeat=2)
    boxes = np.array([(x, y, x + 1, y + 1) for y, x in corners]) / TILES
    sharp, tile = Image.fromarray(picture), min(picture.shape[:2]) / TILES
    blurred, pictures = sharp.filter(GaussianBlur(tile / 2)), [picture]
    for box in np.rint(boxes * (sharp.size * 2)).astype(int).tolist():
        mask = Image.new("L", sharp.size)
        mask.paste(255, box)
        mask = mask.filter(GaussianBlur(tile / 8))  # a hard border would be a feature of its own
        pictures.append(np.asarray(Image.composite(blurred, sharp, mask)))
    # `Model.encode` would refuse a picture whose only detail has been blurred.
    encoded = [[_vector(part, variant) for part in model.vectorisers] for variant in pictures]
    scores = model.decide(encoded).decision.scores[:, number]
    return Shares(boxes, scores[0] - scores[1:], is_exact=False)


def _vector(vectoriser: Vectoriser, picture: Array) -> Array:
    features = vectoriser.representation.features
    return vectoriser(features(load_picture(features.form, picture)))
