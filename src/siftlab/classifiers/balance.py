"""Offsets that give rare classes their due.

Image vectors are long, so an SVM fits every training row and class weights hardly move it; new
images of a rare class then score too low. Each class gets `-strength * log(its size)` added to its
score, with the strength that best explains the answers for held-out training rows.
"""

from collections.abc import Callable

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.held_out import held_out_folds
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.vectors import Vectors

EVEN_ENOUGH = 1.25  # the largest class over the smallest
STRENGTHS = np.linspace(0, 0.8, 17)
SHARPNESSES = (2, 4, 8, 16)  # from scores to logits


def is_uneven(labels: Array) -> bool:
    sizes = np.unique(labels, return_counts=True)[1]
    return bool(sizes.max() > EVEN_ENOUGH * sizes.min())


def fit_offsets(
    data: Training, hold_out: Callable[[Training, Vectors], Decision], seed: int
) -> Array:
    """One offset for each class. `hold_out` trains on some rows and scores others."""
    scores, rarities, labels = [], [], []
    for held in held_out_folds(data.labels, data.groups, seed):
        rest = data.take(~held)
        tested = data.take(held & np.isin(data.labels, rest.labels))
        if len(tested.labels):
            scores.append(hold_out(rest, tested.vectors).scores)
            rarities.append(np.broadcast_to(_rarity(rest), scores[-1].shape))
            labels.append(tested.labels)
    strength = _likeliest(*map(np.concatenate, (scores, rarities, labels))) if scores else 0
    return (strength * _rarity(data)).astype(np.float32)


def _rarity(data: Training) -> Array:
    """-log(size), about its mean. A class with no row gets the least, and so still ranks last."""
    sizes = np.bincount(data.labels, minlength=data.n_classes)
    logs = np.log(np.where(sizes > 0, sizes, sizes.max()))
    return logs[sizes > 0].mean() - logs


def _likeliest(scores: Array, rarities: Array, labels: Array) -> float:
    """The strength with the least softmax loss, where every class weighs the same."""
    weights = 1 / np.bincount(labels)[labels]

    def loss(strength: float, sharpness: float) -> float:
        logits = sharpness * (scores + strength * rarities)
        logits -= logits.max(axis=1, keepdims=True)
        own = logits[np.arange(len(labels)), labels]
        return float(weights @ (np.log(np.exp(logits).sum(axis=1)) - own))

    return min(STRENGTHS, key=lambda strength: min(loss(strength, s) for s in SHARPNESSES))
