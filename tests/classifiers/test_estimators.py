import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from siftlab import AKSClassifier, C45Classifier, RidorClassifier, RipperClassifier, agf_score
from siftlab.methods.algorithms import algorithms

KINDS = {
    "aks": AKSClassifier,
    "c45": C45Classifier,
    "ripper": RipperClassifier,
    "ridor": RidorClassifier,
}
IRIS = load_iris(return_X_y=True)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [AKSClassifier(k1=(0, 0.5), k2=0.5), C45Classifier(), RipperClassifier(), RidorClassifier()],
    ids=KINDS,
)
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator)


@pytest.mark.parametrize(
    ("estimator", "name", "tried"),
    [
        (AKSClassifier(k1=0.1, k2=[0, 0.5]), "gamma", [1e-9, 0.5]),
        (C45Classifier(), "min_leaf", np.array([500, 2])),
        (RipperClassifier(), "min_cover", [500, 2]),
        (RidorClassifier(), "min_cover", [500, 2]),
    ],
)
def test_in_a_pipeline_and_a_search_by_agf(estimator, name, tried):
    pipeline = Pipeline([("scale", StandardScaler()), ("learn", estimator)])
    scorer = make_scorer(agf_score, pos_label="rare")
    search = GridSearchCV(pipeline, {f"learn__{name}": tried}, scoring=scorer, cv=3)
    search.fit(IRIS[0], np.where(IRIS[1] == 2, "rare", "common"))
    assert search.best_params_ == {f"learn__{name}": tried[1]}
    assert search.best_score_ > 0.85


@pytest.mark.parametrize("kind", KINDS)
def test_defaults_are_those_of_the_workflow(kind):
    table = algorithms()["classifier"][kind].defaults
    if kind == "aks":
        table |= {name: tuple(tried) for name, tried in table["tune"].items()}
        table["balanced"] = table["class_weight"] == "balanced"
    ours = KINDS[kind]().get_params()
    assert all(ours[name] == table[name] for name in ours.keys() & table.keys())


@pytest.mark.parametrize(
    ("estimator", "name", "value"),
    [
        (AKSClassifier, "C", 0),
        (AKSClassifier, "gamma", np.nan),
        (AKSClassifier, "gamma", "scale"),
        (AKSClassifier, "k1", [0, -1]),
        (AKSClassifier, "k2", []),
        (AKSClassifier, "folds", 1),
        (AKSClassifier, "balanced", "yes"),
        (C45Classifier, "confidence", 0.7),
        (C45Classifier, "min_leaf", 1.5),
        (RipperClassifier, "passes", -1),
        (RidorClassifier, "prune_folds", None),
    ],
)
def test_a_bad_parameter_is_named(estimator, name, value):
    with pytest.raises(ValueError, match=f"^{name}: "):
        estimator(**{name: value}).fit(*IRIS)


def test_a_description_uses_the_names_of_a_frames_columns():
    tree = C45Classifier().fit(*load_iris(return_X_y=True, as_frame=True))
    assert tree.describe().startswith("petal width (cm) <= 0.6: 0 (50/0)")
    with pytest.raises(ValueError, match="1 names, not 4"):
        tree.describe(["one"])
