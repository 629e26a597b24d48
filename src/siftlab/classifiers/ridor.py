"""Ridor for each class against the rest.

Settings: min_cover, prune_folds, folds, tune.
"""

from functools import partial

from siftlab.classifiers import tuning
from siftlab.classifiers.symbolic import learner
from siftlab.classifiers.symbolic.ripple_down import learn_ripple_down_rules

_learner = partial(learner.SymbolicLearner, learn_ripple_down_rules)
fit = partial(tuning.fit, _learner)
holdout = partial(tuning.holdout, _learner)
decide = learner.decide
describe = learner.describe
