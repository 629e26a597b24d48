"""The plain Gaussian SVM, which is AKS with no scaling.

Settings: C, gamma, class_weight, folds, tune.
"""

from functools import partial

from siftlab.classifiers import aks

fit = partial(aks.fit, k1=0, k2=0)
holdout = partial(aks.holdout, k1=0, k2=0)
decide = aks.decide
describe = aks.describe
