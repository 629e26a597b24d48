"""AKS and the symbolic learners as scikit-learn estimators, for any table of numbers."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from siftlab.arrays import Array
from siftlab.classifiers import aks
from siftlab.classifiers.interface import Training
from siftlab.classifiers.symbolic import model
from siftlab.classifiers.symbolic.learner import Algorithm
from siftlab.classifiers.symbolic.ripple_down import learn_ripple_down_rules
from siftlab.classifiers.symbolic.rule_list import learn_rule_lists
from siftlab.classifiers.symbolic.table import Table
from siftlab.classifiers.symbolic.tree import learn_trees
from siftlab.classifiers.tuning import Search, Setting, expand
from siftlab.classifiers.vectors import Vectors
from siftlab.schema import conform

K_GRID = (0, 0.1, 0.5, 2.5)

_POSITIVE = {"type": "number", "exclusiveMinimum": 0}
_RATES = {"type": "array", "items": {"type": "number", "minimum": 0}, "minItems": 1}
_PARAMETERS = {
    "C": _POSITIVE,
    "gamma": _POSITIVE,
    "k1": _RATES,
    "k2": _RATES,
    "balanced": {"type": "boolean"},
    "confidence": _POSITIVE | {"maximum": 0.5},
    "passes": {"type": "integer", "minimum": 0},
    **{name: {"type": "integer", "minimum": 1} for name in ("min_leaf", "min_cover")},
    **{name: {"type": "integer", "minimum": 2} for name in ("folds", "prune_folds")},
}


class _Classifier(ClassifierMixin, BaseEstimator):
    def _setting_and_seed(self) -> tuple[Setting, int]:
        given = self.get_params()
        seed = int(check_random_state(given.pop("random_state", 0)).randint(2**31 - 1))
        return conform(given, {"type": "object", "properties": _PARAMETERS}, ""), seed

    def _training_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """The values, and each label's place in `classes_`."""
        values, targets = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(targets)
        self.classes_, labels = np.unique(targets, return_inverse=True)
        return values, labels

    def _test_rows(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)


class AKSClassifier(_Classifier):
    """A Gaussian SVM with asymmetric kernel scaling, for imbalanced classes.

    With two classes the rarer one is positive; with more, each stands against the rest. At
    k1 = k2 = 0 that is `SVC(C=C, gamma=gamma)`, inside `OneVsRestClassifier` for more than two.

    Parameters
    ----------
    C, gamma : the cost of a margin violation, and the kernel exp(−gamma ‖x − x′‖²). The defaults
        are the paper's, and suit features on a scale of about 1.
    k1, k2 : the rates of Eq. 14 on the positive and the negative side. A number is used as it is;
        a list is searched, for each problem, by the AGF of cross-validated predictions.
    balanced : weigh the two sides of a problem so that they cost the same in all.
    folds, random_state : the number and the seed of the search's folds.

    Attributes
    ----------
    classes_ : the labels, sorted.
    k1_, k2_ : the rates in use, one for each problem.
    """

    def __init__(
        self,
        *,
        C: float = 10.0,
        gamma: float = 0.5,
        k1: float | Sequence[float] = K_GRID,
        k2: float | Sequence[float] = K_GRID,
        balanced: bool = False,
        folds: int = 5,
        random_state: Any = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.k1 = k1
        self.k2 = k2
        self.balanced = balanced
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, labels = self._training_rows(X, y)
        setting, seed = self._setting_and_seed()
        n_classes, folds = len(self.classes_), setting.pop("folds")
        if n_classes < 2:
            raise ValueError("y holds only one class, and AKS needs two or more")
        setting["class_weight"] = "balanced" if setting.pop("balanced") else "none"
        grid = expand(setting, {"k1": setting["k1"], "k2": setting["k2"]})
        rarer = int(2 * labels.sum() <= len(labels))
        self._problems = np.arange(n_classes) if n_classes > 2 else np.array([rarer])
        self._centre = values.mean(0)  # vectors are float32, which an offset would use up
        data = Training(
            Vectors.of(values - self._centre), labels, n_classes, np.arange(len(labels))
        )
        learner = aks.KernelLearner(data.vectors, seed, 1)
        positive = labels[:, None] == self._problems
        search = Search(learner, data, positive, grid, folds=folds, seed=seed, threads=1)
        self._state = learner.pack(search.best)
        self.k1_, self.k2_ = self._state["k1"], self._state["k2"]
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """A score for each class; with two classes, one score that favours `classes_[1]`."""
        vectors = Vectors.of(self._test_rows(X) - self._centre)
        distances = aks.distances_to(self._state["support"], vectors)
        scores = aks.class_scores(self._state, distances)
        if len(self.classes_) > 2:
            return scores
        return scores[:, 0] if self._problems[0] == 1 else -scores[:, 0]

    def predict(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(1) if scores.ndim == 2 else (scores > 0).astype(int)]


class _SymbolicClassifier(_Classifier):
    _algorithm: ClassVar[Algorithm]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, labels = self._training_rows(X, y)
        setting, seed = self._setting_and_seed()
        table, n_classes = Table(values), len(self.classes_)
        [outline] = type(self)._algorithm(table, labels, n_classes, [setting], seed)
        self.model_ = model.tally(outline, table.columns, labels, n_classes)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """The shares of the classes among the training rows that reached the same leaf or rule."""
        columns = self._test_rows(X).T
        labels, counts = model.predict(self.model_, columns)
        counts[np.arange(len(labels)), labels] += ~counts.any(1)  # a default that no row reached
        return counts / counts.sum(1, keepdims=True)

    def predict(self, X: ArrayLike) -> Array:
        best = self.predict_proba(X).argmax(1)
        return self.classes_[best]

    def describe(self, feature_names: Sequence[str] | None = None) -> str:
        """The tree or rules as text: at each level, the first line that holds is followed.

        A leaf ends in its class and (training rows/errors among them). Features are named as
        given, else after the training table's columns, else x0, x1 and so on.
        """
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None) if feature_names is None else feature_names
        if names is not None and len(names) != self.n_features_in_:
            raise ValueError(f"feature_names has {len(names)} names, not {self.n_features_in_}")
        return model.as_text(self.model_, names, self.classes_.tolist())


class C45Classifier(_SymbolicClassifier):
    """Quinlan's C4.5 decision tree, pruned with subtree raising, as Weka's J48 builds it.

    Parameters
    ----------
    confidence : of the limit on a leaf's errors, above 0 and at most 0.5; lower prunes more.
    min_leaf : the fewest rows on each side of a split.
    """

    _algorithm = learn_trees

    def __init__(self, *, confidence: float = 0.25, min_leaf: int = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf


class RipperClassifier(_SymbolicClassifier):
    """Cohen's RIPPER rule list, the counterpart of Weka's JRip.

    Parameters
    ----------
    min_cover : the fewest rows of its class that a growing rule covers.
    prune_folds : one row in this many is held back to prune a rule.
    passes : how often the rules are optimised.
    random_state : the seed of the rows held back.
    """

    _algorithm = learn_rule_lists

    def __init__(
        self, *, min_cover: int = 2, prune_folds: int = 3, passes: int = 2, random_state: Any = 0
    ) -> None:
        self.min_cover = min_cover
        self.prune_folds = prune_folds
        self.passes = passes
        self.random_state = random_state


class RidorClassifier(_SymbolicClassifier):
    """Ripple-down rules, the counterpart of Weka's Ridor.

    Parameters
    ----------
    min_cover : the fewest rows on each side of a condition.
    prune_folds : one row in this many is held back to prune a rule; a class with fewer rows than
        this gets no rule.
    random_state : the seed of the rows held back.
    """

    _algorithm = learn_ripple_down_rules

    def __init__(self, *, min_cover: int = 2, prune_folds: int = 3, random_state: Any = 0) -> None:
        self.min_cover = min_cover
        self.prune_folds = prune_folds
        self.random_state = random_state
