"""A catalogue's "none of these".

A photo is accepted as work w where `evidence(similarity)[row, w] > threshold`. Similarities may
be kernel values, which are near 0 for wrong works, or cosines, which are not.
"""

import numpy as np

from siftlab.arrays import Array

#: The share of views of unknown works that should exceed the ceiling of chance.
FALSE_ACCEPTS = 0.01
#: How far the threshold stands from that ceiling towards a weak true match, on a log scale. It is
#: small, since a photo can be far worse than a simulated one, but chance cannot be far better.
MARGIN = 0.15
#: A row's chance level is the mean of its values at these ranks, the largest being rank 0. The
#: first few are passed over, as a photo may show several works.
CHANCE_RANKS = slice(3, 10)


def evidence(similarity: Array) -> Array:
    """How far each value stands above its row's chance level.

    A busy photo resembles every work a little more than a plain one does. A catalogue of ten
    works or fewer cannot show this level, so its values stay as they are.
    """
    if similarity.shape[1] <= CHANCE_RANKS.stop:
        return similarity
    largest = np.sort(np.partition(similarity, -CHANCE_RANKS.stop)[:, -CHANCE_RANKS.stop :])
    return similarity - largest[:, ::-1][:, CHANCE_RANKS].mean(axis=1, keepdims=True)


def fit_threshold(similarity: Array, truth: Array) -> float:
    """The threshold, from simulated views (rows) of the works numbered in `truth`.

    With its own work struck out, a view stands for a photo of an unknown work, and these give the
    `ceiling` of chance. A `weak` true match is the lower quartile of the views' own evidence.

        threshold = ceiling × (weak / ceiling) ^ MARGIN

    It stays under `weak`, even where works are copies of each other, and is never below 0.
    """
    own = np.arange(len(truth)), truth
    known = evidence(similarity)[own]
    found = known[known > 0]
    ceiling = 0.0
    if similarity.shape[1] > 1:
        others = similarity.astype(np.float64)
        others[own] = -np.inf
        ceiling = max(0.0, _ceiling(others))
    if not len(found):
        return ceiling
    weak = float(np.quantile(found, 0.25))
    threshold = ceiling * (weak / ceiling) ** MARGIN if ceiling else _least_of_a_match(found)
    return min(threshold, 0.9 * weak)


def _ceiling(others: Array) -> float:
    """The evidence that `FALSE_ACCEPTS` of these rows exceed, by an exponential tail.

    The tail goes through two quantiles, as the largest values are too few to trust. Where there
    are works enough for a steady median, an upper quantile far above it is not chance: it comes
    from works that look alike, such as prints of one plate.
    """
    middle, high = np.quantile(evidence(others).max(axis=1), [0.5, 0.85])
    if others.shape[1] > CHANCE_RANKS.stop:
        high = min(high, 3 * middle)  # an exponential distribution has 2.7
    return float(high + (high - middle) * np.log(0.15 / FALSE_ACCEPTS) / np.log(0.5 / 0.15))


def _least_of_a_match(found: Array) -> float:
    """For a catalogue that shows nothing of chance, as one of a single work.

    Four standard deviations under the mean on a log scale, but at least a thirtieth of that mean:
    a few failed views would otherwise drag it down among the chance matches.
    """
    logs = np.log(found)
    return float(np.exp(logs.mean() - min(4 * logs.std(), np.log(30))))
