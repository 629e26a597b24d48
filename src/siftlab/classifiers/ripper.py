"""RIPPER for each class against the rest.

Settings: min_cover, prune_folds, passes, folds, tune.
"""

from functools import partial

from siftlab.classifiers import tuning
from siftlab.classifiers.symbolic import learner
from siftlab.classifiers.symbolic.rule_list import learn_rule_lists

_learner = partial(learner.SymbolicLearner, learn_rule_lists)
fit = partial(tuning.fit, _learner)
holdout = partial(tuning.holdout, _learner)
decide = learner.decide
describe = learner.describe
