import numpy as np
import pytest
from pycm import ConfusionMatrix
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from siftlab.classifiers.interface import Decision
from siftlab.data.splits import Split
from siftlab.evaluation.metrics import class_metrics, metrics
from siftlab.evaluation.outcome import Outcome
from siftlab.methods.classifying import Verdict


@pytest.mark.parametrize("seed", range(5))
def test_metrics_agree_with_scikit_learn_and_pycm(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(4, 200, p=[0.55, 0.25, 0.1, 0.1])
    predicted = np.where(rng.random(200) < 0.7, truth, rng.integers(4, size=200))
    found = class_metrics(truth, predicted)
    assert found["accuracy"] == pytest.approx(accuracy_score(truth, predicted))
    assert found["mean_class_accuracy"] == pytest.approx(balanced_accuracy_score(truth, predicted))
    agf = ConfusionMatrix(truth.tolist(), predicted.tolist()).AGF
    assert found["agf"] == pytest.approx(np.mean(list(agf.values())))


def test_a_catalogue_is_scored_on_known_and_unknown_photos():
    truth, best = np.array([0, 1, 1, 0, -1, -1]), np.array([0, 1, 1, 1, 0, 1])
    accepted = np.array([True, True, False, True, False, True])
    scores = np.eye(2)[best]
    split = Split([0, 1], list(range(2, 8)), is_catalogue=True)
    verdict = Verdict(Decision(scores, scores > 0), accepted)
    found = metrics(Outcome.of(verdict, ["a", "b"], split, truth))
    assert found["top1_accuracy"] == 3 / 4
    assert found["known_accuracy"] == 2 / 4
    assert found["unknown_refused"] == 1 / 2
    assert found["accuracy"] == 3 / 6
