"""C4.5 for each class against the rest.

Settings: confidence, min_leaf, folds, tune.
"""

from functools import partial

from siftlab.classifiers import tuning
from siftlab.classifiers.symbolic import learner
from siftlab.classifiers.symbolic.tree import learn_trees

_learner = partial(learner.SymbolicLearner, learn_trees)
fit = partial(tuning.fit, _learner)
holdout = partial(tuning.holdout, _learner)
decide = learner.decide
describe = learner.describe
