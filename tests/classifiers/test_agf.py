import numpy as np
import pytest
from pycm import ConfusionMatrix

from siftlab.classifiers.agf import agf_from_counts, agf_score, imbalance_rate


def test_both_forms_by_hand():
    counts = np.array([[1, 1, 0, 8], [8, 5, 2, 85], [1, 0, 2, 97]]).T
    standard, exchanged = [0.901670, 0.855755, 0.615121], [0.710669, 0.783204, 0.843417]
    assert agf_from_counts(*counts, "standard") == pytest.approx(standard, abs=1e-6)
    assert agf_from_counts(*counts, "exchanged") == pytest.approx(exchanged, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_equals_pycm(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(list("abc"), 80, p=[0.1, 0.3, 0.6])
    predicted = np.where(rng.random(80) < 0.6, truth, rng.permutation(truth))
    for label, expected in ConfusionMatrix(truth.tolist(), predicted.tolist()).AGF.items():
        assert agf_score(truth, predicted, label) == pytest.approx(expected)


def test_empty_cells_give_zero():
    assert not agf_from_counts(
        [0, 0, 0, 3], [0, 0, 2, 0], [0, 0, 1, 0], [0, 5, 5, 0], "standard"
    ).any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 0], [1]), "equally long"),
        (([], []), "non-empty"),
        ((["a", "b"], ["a", "b"]), "pos_label=1"),
        (([1, 0], [1, 0], 1, "other"), "form"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        agf_score(*arguments)


def test_imbalance_rates_of_table_1():
    rates = imbalance_rate([3, 12, 99, 0], [97, 88, 1, 9])
    assert rates == pytest.approx([32.33, 7.33, 99, np.inf], abs=0.005)
