"""Bad input gets an error that names its cause."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from knnlib import (
    KNNClassifier,
    KNNRegressor,
    choose_k,
    classify0,
    confusion_matrix,
    error_interval,
    error_rate,
    make_folds,
    nearest,
    pairwise_distances,
    split,
)

X, Y = [[0, 1], [1, 1], [5, 5]], ["a", "b", "b"]
FRAME = pd.DataFrame(X, columns=["u", "v"])
MASKED = np.ma.masked_equal(X, 5)


def fit(X=X, y=Y, sample_weight=None, **options):
    return KNNClassifier(**{"k": 1, **options}).fit(X, y, sample_weight)


REFUSALS = {
    "k must be a whole number from 1 to 3.*True": lambda: fit(k=True),
    "k must be a whole number.*'3'": lambda: nearest(X, X, "3"),
    "metric must be one of.*'Euclid'": lambda: fit(metric="Euclid"),
    "scale must be one of.*True": lambda: fit(scale=True),
    "scale must have one number for each of the 2 columns": lambda: fit(scale=[1, 2, 3]),
    "scale is negative at column 1": lambda: fit(scale=[1, -2]),
    "scale has a missing value": lambda: fit(scale=[1, np.nan]),
    r"scale names 'w', but the columns are \['u', 'v'\]": lambda: fit(FRAME, scale={"w": 2}),
    r"scale names 'u', but the columns are \[0, 1\]": lambda: fit(scale={"u": 2}),
    r"scale\['u'\] must be 0 to 1e150, not '2'": lambda: fit(FRAME, scale={"u": "2"}),
    "a weight twice": lambda: fit(FRAME, scale={"u": 2, 0: 3}),
    "every column the weight 0": lambda: fit(scale=[0, 0]),
    "hamming.*no weights": lambda: fit(scale=[1, 2], metric="hamming"),
    "X has 5 at row 2, column 0.*once it is scaled": lambda: fit(scale=[1e150, 1]),
    "differ by only": lambda: fit(scale=[1e-200, 3e-200]).predict([[0.5, 1]]),
    "weights must be one of.*'inverse'": lambda: fit(weights="inverse"),
    "ties must be one of.*'first'": lambda: fit(ties="first"),
    "missing must be one of.*'drop'": lambda: fit(missing="drop"),
    "class_weight must be one of.*'even'": lambda: fit(class_weight="even"),
    "class_weight names 'B'": lambda: fit(class_weight={"B": 2}),
    r"class_weight\['a'\] must be 0 to 1e150, not -1": lambda: fit(class_weight={"a": -1}),
    "p=3 needs metric='minkowski'": lambda: fit(p=3),
    "needs a p of 1 or more, but p is None": lambda: fit(metric="minkowski"),
    "needs a p of 1 or more, but p is nan": lambda: fit(metric="minkowski", p=np.nan),
    "minmax.*cosine": lambda: fit(metric="cosine", scale="minmax"),
    "Row 1 of B is all zeros": lambda: pairwise_distances(X, [[1, 1], [0, 0]], metric="cosine"),
    "no option 'n_neighbors'": lambda: KNNClassifier().set_params(n_neighbors=3),
    "not fitted": lambda: KNNClassifier().predict(X),
    "sample_weight is negative at row 1": lambda: fit(sample_weight=[1, -1, 1]),
    "sample_weight has a missing value.*2": lambda: fit(sample_weight=[1, 1, np.nan]),
    "weight zero": lambda: fit(sample_weight=[0, 0, 0]),
    "from 1 to 2": lambda: fit(k=3, sample_weight=[0, 1, 1]),
    "weights returned -1.0": lambda: fit(weights=lambda d: d - 1).predict(X),
    "nobody votes": lambda: fit(weights=lambda d: 0 * d).predict(X),
    "weights must return the shape": lambda: fit(weights=np.sum).predict(X),
    "X has a masked cell at row 2, column 0": lambda: fit(MASKED),
    "examples has a masked cell at row 2": lambda: nearest(X, list(MASKED), 1),
    "query has a masked cell": lambda: classify0(MASKED[2], X, Y, 1),
    "missing label.*row 1": lambda: fit(y=np.ma.masked_equal([1, 2, 3], 2)),
    "missing label.*row 2": lambda: fit(y=pd.Series(["a", "b", None], dtype="string")),
    "missing value.*row 2, column 'u'.*missing='fill'": lambda: fit(FRAME.mask(FRAME == 5)),
    "missing value.*row 0, column 1": lambda: fit([[0, None], [1, 1], [2, 2]]),
    "infinite value.*row 0, column 0": lambda: fit([[np.inf, 1], *X[1:]], missing="fill"),
    "9007199254740993, which float64 would round": lambda: nearest([[0.5, 2**53 + 1]], X, 1),
    "round.*column 'u'": lambda: fit(FRAME.assign(u=[1, 2, 2**60 + 1], v=0.5)),
    "too large.*once it is scaled": lambda: fit(np.array(X) * 1e-99, scale="minmax").predict(
        [[1e99, 0]]
    ),
    "too large to measure": lambda: nearest([[10**400, 0]], X, 1),
    "same length": lambda: fit([[0, 1], [1], [5, 5]]),
    "sparse": lambda: fit(sparse.csr_array(X)),
    "Reshape your data": lambda: fit().predict([0, 1]),
    "query must be one point": lambda: classify0(X, X, Y, 1),
    r"lacks the columns \['v'\]": lambda: fit(FRAME).predict(FRAME[["u"]]),
    "more than one column named 'u'": lambda: fit(FRAME[["u", "u"]]),
    "continuous numbers.*KNNRegressor": lambda: fit(np.ones((30, 1)), np.arange(30) / 7),
    "y has the text 'a'": lambda: KNNRegressor(1).fit(X, Y),
    "y_pred has 2 labels, but there are 3": lambda: error_rate(Y, Y[:2]),
    "like '1'.*like 1": lambda: error_rate(["1"], [1]),
    "'a.', 'b.'., but y_pred has .'a', 'b'.. They share none": lambda: error_rate(
        ["a.", "b."], [*"ab"]
    ),
    "groups has 2 labels, but there are 3": lambda: split(X, Y, groups=[1, 2]),
    "from 2 to 2, the number of groups": lambda: make_folds(Y, 3, groups=[1, 1, 2]),
    "y_true is empty": lambda: error_rate([], []),
    "confidence.*95": lambda: error_interval(Y, Y, confidence=95),
    "labels must name each": lambda: confusion_matrix(Y, Y, labels=["a"]),
    "test_size.*1.0": lambda: split(X, Y, test_size=1.0),
    "stratify must be.*'yes'": lambda: split(X, Y, stratify="yes"),
    "folds must be.*5": lambda: choose_k(KNNClassifier(), X, Y),
    "folds must be.*'LOO'": lambda: choose_k(KNNClassifier(), X, Y, folds="LOO"),
    "row 1 in both": lambda: choose_k(KNNClassifier(), X, Y, folds=[([0, 1], [1])]),
    "from 0 to 2": lambda: choose_k(KNNClassifier(), X, Y, folds=[([0, 1], [-1])]),
    "to fit in a fold.*1 to 2.*3": lambda: choose_k(KNNClassifier(), X, Y, folds=3, ks=[3]),
    "ks must be a list": lambda: choose_k(KNNClassifier(), X, Y, folds=3, ks=2),
    r"folds\[0\] must be two lists": lambda: choose_k(KNNClassifier(), X, Y, folds=[1, 2, 1]),
    "too wide a range": lambda: fit(sample_weight=[1e-200, 1, 1]),
    "Row 2 of X is all zeros": lambda: fit([*X[:2], [0, 0]], Y, [0, 1, 1], metric="cosine"),
    "must be sortable": lambda: fit(y=[object(), object(), object()]),
    "missing label.*row 0": lambda: fit(
        y=np.array([np.nan, "a", "b"], np.dtypes.StringDType(na_object=np.nan))
    ),
    "'u' has .1. at row 0": lambda: fit(FRAME.assign(u=[[1], [2], [3]])),
    "'u' holds dates, but has 'n/a' at row 2": lambda: fit(
        FRAME.assign(u=[pd.Timestamp(0), pd.Timestamp(9), "n/a"])
    ),
    "missing value.*row 0, column 'v'": lambda: fit(FRAME.assign(u=[*"pqr"])).predict(
        np.ma.array([["p", 1]], object, mask=[[False, True]])
    ),
    "model must be": lambda: choose_k(KNNClassifier, X, Y),
    "loss returned NaN": lambda: choose_k(KNNClassifier(), X, Y, folds=3, loss=lambda *_: np.nan),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refused(message):
    with pytest.raises((ValueError, TypeError), match=message):
        REFUSALS[message]()


def test_a_result_too_large_for_memory_is_refused_with_its_size():
    million = np.zeros((10**6, 1))
    with pytest.raises(MemoryError, match="8,000.0 GB"):
        pairwise_distances(million, million)
    with pytest.raises(MemoryError, match="16,000.0 GB"):
        nearest(million, million, 10**6)
