"""The L2-loss linear SVM: the problem that scikit-learn's LinearSVC solves, tuned for each class.

Settings: C, class_weight, folds, tune.
"""

from functools import partial

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers import linear_learner, tuning


def squared_hinge(margins: Array) -> tuple[Array, Array, Array]:
    """max(0, 1 − m)², and its first and second derivatives."""
    shortfall = np.maximum(1 - margins, 0)
    return shortfall**2, -2 * shortfall, 2.0 * (shortfall > 0)


_learner = partial(linear_learner.LinearLearner, squared_hinge)
fit = partial(tuning.fit, _learner)
holdout = partial(tuning.holdout, _learner)
decide = linear_learner.decide
describe = linear_learner.describe
