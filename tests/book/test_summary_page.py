"""What the one-page summary says about scikit-learn is true of the pinned version."""

import inspect
import re

import numpy as np
import pytest
from freshness import ROOT
from sklearn import metrics, model_selection, preprocessing
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from knnlib import KNNClassifier, nearest


def test_its_code_runs(capsys):
    page = (ROOT / "book/summary.md").read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    errors = [float(line.split()[0]) for line in capsys.readouterr().out.splitlines()]
    assert len(errors) == 2 and max(errors) < 0.15


def test_tied_votes_go_to_the_smallest_label():
    assert KNeighborsClassifier(2).fit([[1], [2]], ["z", "a"]).predict([[0]]) == "a"
    assert KNNClassifier(2).fit([[1], [2]], ["z", "a"]).predict([[0]]) == "z"


def test_equal_distances_depend_on_its_algorithm():
    X = np.random.default_rng(0).integers(4, size=(500, 3))
    brute, tree = (
        NearestNeighbors(algorithm=a).fit(X).kneighbors(X)[1] for a in ("brute", "kd_tree")
    )
    assert (np.sort(brute) != np.sort(tree)).any()


def test_a_timestamp_gives_its_brute_force_search_wrong_neighbours():
    X = np.random.default_rng(0).normal(size=(200, 16))
    stamped = np.column_stack([X, np.full(200, 1.7e9)])
    theirs = NearestNeighbors().fit(stamped).kneighbors(stamped)[1]
    assert (np.sort(theirs) != np.sort(nearest(X, X, 5).indices)).any()


def test_its_scalers_encoders_and_cosine():
    for scaler in (preprocessing.StandardScaler(), preprocessing.MinMaxScaler()):
        assert scaler.fit([[7], [7]]).transform([[9]]) == 2
    hot = preprocessing.OneHotEncoder().fit_transform([["a"], ["b"]])
    assert metrics.pairwise_distances(hot)[0, 1] == pytest.approx(2**0.5)
    assert metrics.pairwise_distances([[0, 0]], [[1, 2]], metric="cosine") == 1


def test_its_defaults():
    assert "class_weight" not in KNeighborsClassifier().get_params()
    assert "sample_weight" not in inspect.signature(KNeighborsClassifier.fit).parameters
    assert (
        inspect.signature(model_selection.train_test_split).parameters["stratify"].default is None
    )
    X, y = np.repeat([[0], [9]], 20, axis=0), np.repeat([0, 1], 20)
    assert not model_selection.check_cv(None, y, classifier=True).shuffle
    search = model_selection.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 2, 3]})
    assert search.fit(X, y).best_params_ == {"n_neighbors": 1}
