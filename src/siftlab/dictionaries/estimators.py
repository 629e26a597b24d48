"""k-medoids as a scikit-learn estimator."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from siftlab.arrays import Array
from siftlab.dictionaries import kmedoids
from siftlab.dictionaries.nearest import Assignment

FLOATS = [np.float64, np.float32]


class KMedoids(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """k-medoids by the FScSPM paper's Table 1, with exact distances and no N x N matrix.

    Parameters
    ----------
    n_clusters : int
        The number of medoids. Data with fewer distinct rows gives one medoid for each.
    metric : "manhattan" or "euclidean"
    random_state : int, RandomState or None
        Seeds the choice of the first medoids.

    Attributes
    ----------
    medoid_indices_ : the training row of each medoid.
    cluster_centers_ : those rows, unscaled.
    labels_ : each training row's nearest medoid; the lowest number wins a tie.
    inertia_ : the sum of the distances (not their squares) to the nearest medoid.
    n_iter_ : the passes until no medoid changed.
    """

    def __init__(
        self, n_clusters: int = 8, metric: str = "manhattan", random_state: Any = None
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> "KMedoids":
        """Choose the medoids among the rows of X."""
        if not isinstance(self.n_clusters, Integral) or self.n_clusters < 1:
            raise ValueError(f"n_clusters must be a positive integer, not {self.n_clusters!r}")
        values = validate_data(self, X, dtype=FLOATS)
        if len(values) < self.n_clusters:
            raise ValueError(f"n_samples={len(values)} is below n_clusters={self.n_clusters}")
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        found = kmedoids.cluster(values, int(self.n_clusters), self.metric, random, threads=1)
        self.medoid_indices_ = found.medoids
        self.cluster_centers_: Array = values[found.medoids]
        self.labels_ = found.labels
        self.inertia_ = float(found.distances.sum())
        self.n_iter_ = found.passes
        self._n_features_out = len(found.medoids)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The number of each row's nearest medoid."""
        values = self._validated(X)
        count = len(self.cluster_centers_)
        together = np.ascontiguousarray(np.vstack([self.cluster_centers_, values]))
        assignment = Assignment(together, kmedoids.is_euclidean(self.metric), threads=1)
        assignment.offer(np.arange(count), np.arange(count), np.arange(count, len(together)))
        return assignment.labels[count:]

    def transform(self, X: ArrayLike) -> Array:
        """The distance from each row to each medoid."""
        metric = "euclidean" if kmedoids.is_euclidean(self.metric) else "cityblock"
        return cdist(self._validated(X), self.cluster_centers_, metric)

    def _validated(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, dtype=FLOATS, reset=False)
