"""L2-regularised logistic regression, tuned for each class. A score is a log of odds.

Settings: C, class_weight, folds, tune.
"""

from functools import partial

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers import linear_learner, tuning


def log_loss(margins: Array) -> tuple[Array, Array, Array]:
    """log(1 + exp(−m)), and its first and second derivatives."""
    odds = np.exp(-np.abs(margins))  # of the less likely side: this cannot overflow
    doubt = np.where(margins > 0, odds, 1) / (1 + odds)
    return np.log1p(odds) - np.minimum(margins, 0), -doubt, doubt * (1 - doubt)


_learner = partial(linear_learner.LinearLearner, log_loss)
fit = partial(tuning.fit, _learner)
holdout = partial(tuning.holdout, _learner)
decide = linear_learner.decide
describe = linear_learner.describe
