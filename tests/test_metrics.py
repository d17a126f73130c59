import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from knnlib import confusion_matrix, error_interval, error_rate, rmse


def test_agree_with_scikit_learn():
    truth, predicted = np.random.default_rng(0).choice([*"abc"], (2, 200), p=[0.7, 0.2, 0.1])
    assert 1 - error_rate(truth, predicted) == pytest.approx(
        metrics.accuracy_score(truth, predicted)
    )
    balanced = metrics.balanced_accuracy_score(truth, predicted)
    assert 1 - error_rate(truth, predicted, balanced=True) == pytest.approx(balanced)
    for labels in (None, [*"cdab"]):
        expected = metrics.confusion_matrix(truth, predicted, labels=labels)
        np.testing.assert_array_equal(confusion_matrix(truth, predicted, labels=labels), expected)


@pytest.mark.parametrize(("wrong", "n"), [(0, 10), (2, 86), (50, 100), (7, 7)])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_the_interval_is_wilsons(wrong, n, confidence):
    interval = error_interval([0] * n, np.arange(n) < wrong, confidence=confidence)
    assert interval == pytest.approx(tuple(binomtest(wrong, n).proportion_ci(confidence, "wilson")))


def test_rmse_neither_wraps_nor_underflows():
    assert rmse(np.uint8([0, 0]), np.uint8([200, 200])) == 200
    assert rmse([0], [1e-200]) == 1e-200


def test_answers_may_all_be_wrong():
    assert error_rate([*"ab"], [*"ba"]) == error_rate([*"ab"], [*"cc"]) == 1
