"""Ridor for each class against the rest.

Settings: min_cover, prune_folds, folds, tune.
"""

from functools import partial

from siftlab.classifiers import one_vs_all
from siftlab.classifiers.symbolic import learner
from siftlab.classifiers.symbolic.ripple_down import learn_ripple_down_rules

_learner = partial(learner.SymbolicLearner, learn_ripple_down_rules)
fit = partial(one_vs_all.fit, _learner)
holdout = partial(one_vs_all.holdout, _learner)
decide = learner.decide
describe = learner.describe
