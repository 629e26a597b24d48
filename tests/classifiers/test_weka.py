import numpy as np
import pytest
import weka_oracle as weka
from sklearn.model_selection import RepeatedStratifiedKFold

from siftlab import C45Classifier, RidorClassifier, RipperClassifier

pytestmark = pytest.mark.skipif(not weka.JAR.exists(), reason="Debian's weka is not installed")


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch):
    """Java's optimising compiler costs these short runs more than it saves."""
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")


@pytest.mark.parametrize(
    ("name", "confidence", "min_leaf"),
    [("glass", 0.25, 2), ("diabetes", 0.5, 1), ("generated", 0.25, 2), ("generated", 0.02, 8)],
)
def test_c45_predicts_as_j48(name, confidence, min_leaf, tmp_path):
    """The generated table is noisy, so that pruning has much to do."""
    values, labels = weka.generated(2000, 8, 4, 0.2) if name == "generated" else weka.example(name)
    seen = np.random.default_rng(0).random(len(labels)) < 0.6
    table, test = (values[seen], labels[seen]), values[~seen]
    theirs = weka.predictions(weka.J48, table, test, tmp_path, "-C", confidence, "-M", min_leaf)
    ours = C45Classifier(confidence=confidence, min_leaf=min_leaf).fit(*table).predict(test)
    assert np.mean(ours == theirs) >= 0.99


@pytest.mark.parametrize(
    ("estimator", "peer"), [(RipperClassifier, weka.JRIP), (RidorClassifier, weka.RIDOR)]
)
def test_rules_are_within_two_points_of_wekas_on_each_table(estimator, peer, tmp_path):
    """Each side draws its own folds and pruning rows, so only means of many can be compared."""
    tables = {name: weka.example(name) for name in ("iris", "glass", "diabetes", "ionosphere")}
    theirs = weka.experiment(peer, tables, 5, 6, tmp_path)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=6, random_state=0)
    for name, (values, labels) in tables.items():
        ours = [
            estimator(random_state=seed)
            .fit(values[seen], labels[seen])
            .score(values[held], labels[held])
            for seed, (seen, held) in enumerate(folds.split(values, labels))
        ]
        expected = np.mean([fold.accuracy for fold in theirs[name]])
        assert np.mean(ours) == pytest.approx(expected, abs=0.02), name
