import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context, neighbors, preprocessing
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from knnlib import KNNClassifier, KNNRegressor, choose_k, classify0, datasets

SCALERS = {
    None: preprocessing.FunctionTransformer,
    "minmax": preprocessing.MinMaxScaler,
    "standard": preprocessing.StandardScaler,
}
METRICS = [("euclidean", None), ("manhattan", None), ("chebyshev", None), ("cosine", None)]
COMBINATIONS = [
    (metric, p, scale, weights)
    for (metric, p), scale, weights in itertools.product(
        [*METRICS, ("minkowski", 3)], SCALERS, ["uniform", "distance", lambda d: 1 / (1 + d**2)]
    )
    if (metric, scale) != ("cosine", "minmax")
]
RNG = np.random.default_rng(0)
X, QUERIES = np.split(RNG.normal(size=(260, 5)) * [1, 2, 3, 4, 50], [200])
LABELS = RNG.choice(["a", "b", "c"], 200, p=[0.6, 0.3, 0.1])


def tied_data(seed):
    rng = np.random.default_rng(seed)
    return (
        rng.integers(4, size=(60, 3)) / 10,
        rng.integers(4, size=60),
        rng.integers(4, size=(20, 3)) / 10,
    )


@pytest.mark.parametrize(("metric", "p", "scale", "weights"), COMBINATIONS)
def test_agrees_with_scikit_learn_where_no_distances_tie(metric, p, scale, weights):
    ours = {"metric": metric, "p": p, "scale": scale, "weights": weights}
    theirs = {"metric": metric, "p": p or 2, "weights": weights}
    peer = make_pipeline(SCALERS[scale](), neighbors.KNeighborsClassifier(6, **theirs))
    model = KNNClassifier(6, ties="smallest", **ours).fit(X, LABELS)
    shares = peer.fit(X, LABELS).predict_proba(QUERIES)
    np.testing.assert_allclose(model.predict_proba(QUERIES), shares)
    assert (model.predict(QUERIES) == peer.predict(QUERIES)).all()

    # A class weight multiplies that class's total.
    for class_weight, factors in [
        ({"c": 7}, [1, 1, 7]),
        ("balanced", 1 / np.unique(LABELS, return_counts=True)[1]),
    ]:
        model.set_params(class_weight=class_weight).fit(X, LABELS)
        expected = preprocessing.normalize(shares * factors, "l1")
        np.testing.assert_allclose(model.predict_proba(QUERIES), expected)

    peer = make_pipeline(SCALERS[scale](), neighbors.KNeighborsRegressor(6, **theirs))
    model, peer = KNNRegressor(6, **ours).fit(X, X[:, 0]), peer.fit(X, X[:, 0])
    np.testing.assert_allclose(model.predict(QUERIES), peer.predict(QUERIES))
    assert model.score(QUERIES, QUERIES[:, 0]) == pytest.approx(peer.score(QUERIES, QUERIES[:, 0]))


@given(seed=st.integers(0, 999), k=st.integers(1, 12))
def test_classify0_is_the_estimator(seed, k):
    examples, labels, queries = tied_data(seed)
    expected = KNNClassifier(k).fit(examples, labels).predict(queries).tolist()
    assert [classify0(query, examples, labels, k) for query in queries] == expected


def test_classify0_is_the_estimator_on_real_data_with_rounding_ties():
    examples, labels = datasets.yeast()
    expected = KNNClassifier(16).fit(examples, labels).predict(examples).tolist()
    fortran = np.asfortranarray(examples)
    assert [classify0(query, fortran, labels, 16) for query in examples] == expected


@given(
    seed=st.integers(0, 999),
    k=st.integers(1, 12),
    names=st.permutations("wxyz"),
    weights=st.sampled_from(["uniform", "distance"]),
    class_weight=st.sampled_from([None, "balanced"]),
)
def test_renaming_classes_changes_nothing_and_predict_is_the_argmax(
    seed, k, names, weights, class_weight
):
    examples, labels, queries = tied_data(seed)
    model, names = KNNClassifier(k, weights=weights, class_weight=class_weight), np.array(names)
    before = model.fit(examples, labels).predict(queries)
    after = model.fit(examples, names[labels]).predict(queries)
    assert (after == names[before]).all()
    assert (model.classes_[model.predict_proba(queries).argmax(axis=1)] == after).all()


@pytest.mark.parametrize("nearest_label", ["a", "b"])
def test_votes_equal_on_paper_are_tied(nearest_label):
    labels = [nearest_label, *"ccccccc"]
    model = KNNClassifier(8).fit(np.arange(8)[:, None], labels, [0.7, *[0.1] * 7])
    assert model.predict([[0]]) == [nearest_label]
    assert model.predict([[7]]) == ["c"]
    assert model.predict_proba([[7]]).tolist() == [[0.5, np.nextafter(0.5, 1)]]
    assert (
        model.set_params(ties="smallest").fit([[0], [1]] * 4, [*"zazazaza"]).predict([[0]]) == "a"
    )


def test_distance_class_and_sample_weights_multiply():
    model = KNNClassifier(3, weights="distance", class_weight={"b": 3})
    model.fit([[1], [2], [4]], ["a", "b", "a"], sample_weight=[1, 2, 8])
    np.testing.assert_allclose(model.predict_proba([[0]]), [[0.5, 0.5]])  # 1 + 8/4 against 3 * 2/2


@pytest.mark.parametrize("weights", ["distance", lambda d: 1 / d**2])
def test_exact_matches_share_the_whole_vote(weights):
    model = KNNClassifier(3, weights=weights).fit([[0], [0], [1]], [*"abc"], [1, 3, 99])
    np.testing.assert_allclose(model.predict_proba([[0]]), [[0.25, 0.75, 0]])


def test_a_row_of_weight_0_is_as_if_absent():
    weights = np.arange(200) % 3
    kept = np.flatnonzero(weights)
    options = {"scale": "standard", "weights": "distance", "class_weight": "balanced"}
    model = KNNClassifier(**options).fit(X, LABELS, weights)
    without = KNNClassifier(**options).fit(X[kept], LABELS[kept], weights[kept])
    assert (model.predict_proba(X) == without.predict_proba(X)).all()
    assert (model.kneighbors(X).indices == kept[without.kneighbors(X).indices]).all()
    assert KNNClassifier(1, class_weight={"a": 0}).fit([[0], [9]], [*"ab"]).predict([[0]]) == "b"


@pytest.mark.parametrize("scale", ["minmax", "standard"])
@pytest.mark.parametrize("unit", [1e-19, 1e-200, 1e140])
def test_scaling_ignores_constant_columns_and_units(scale, unit):
    constant = np.where(np.arange(200) % 2, 0.3, 0.1 + 0.2)
    odd = KNNClassifier(scale=scale).fit(np.column_stack([X * unit, constant]), LABELS)
    found = odd.kneighbors(np.column_stack([QUERIES * unit, np.full(60, 1e9)]))
    expected = KNNClassifier(scale=scale).fit(X, LABELS).kneighbors(QUERIES)
    assert (found.indices == expected.indices).all()
    np.testing.assert_allclose(found.distances, expected.distances)


@pytest.mark.parametrize(
    "labels", [[True, False], [7, -1], [0.5, 1.5], ["x", "1"], [b"x", b"y"], [2**63 + 1, 2**63 + 2]]
)
def test_labels_come_back_as_given_and_by_position(labels):
    model = KNNClassifier(1).fit([[0], [1]], pd.Series(labels, index=[1, 0]))
    assert repr(model.predict([[0], [1]]).tolist()) == repr(labels)


@pytest.mark.parametrize("kind", [KNNClassifier, KNNRegressor])
@pytest.mark.parametrize("options", [{}, {"scale": "standard"}, {"metric": "cosine"}], ids=str)
def test_the_callers_arrays_are_neither_changed_nor_kept(kind, options):
    arrays = X.copy(), np.arange(200.0) % 3, np.arange(200.0), QUERIES.copy()
    for array in arrays:
        array.flags.writeable = False
    model = kind(**options).fit(*arrays[:3])
    before = model.predict(arrays[3]), repr(model.explain(QUERIES[0]))
    for array in arrays:
        array.flags.writeable = True
        array[:] = 1
    assert (model.predict(QUERIES) == before[0]).all()
    assert repr(model.explain(QUERIES[0])) == before[1]
    assert (pickle.loads(pickle.dumps(model)).predict(QUERIES) == before[0]).all()


@pytest.mark.parametrize("scale", ["minmax", "standard"])
@pytest.mark.parametrize(
    "column", [[-3.4e38, 1, 2], [9.97e36, 1, 2], [2**52, 2**52 + 1, 2**52 + 2]]
)
def test_scaling_merges_no_values(scale, column):
    rows = np.array(column, float)[:, None]
    assert KNNClassifier(1, scale=scale).fit(rows, [*"abc"]).predict(rows).tolist() == [*"abc"]


def test_scores_with_weights_and_on_a_constant_target():
    weights = np.arange(200) % 4
    for ours, theirs, y in [
        (KNNClassifier(ties="smallest"), neighbors.KNeighborsClassifier(), LABELS),
        (KNNRegressor(), neighbors.KNeighborsRegressor(), X[:, 0]),
    ]:
        expected = theirs.fit(X, y).score(X, y, weights)
        assert ours.fit(X, y).score(X, y, weights) == pytest.approx(expected)
    model = KNNRegressor(1).fit([[0], [9]], [0.1, 0.2])
    assert [model.score([[0], [0], [x]], [0.1] * 3) for x in (0, 9)] == [1, 0]


def test_long_whole_numbers_in_a_list_of_labels_stay_apart():
    labels = [2**63 + 1, 2**63 + 2, 5]
    assert KNNClassifier(1).fit(X[:3], labels).predict(X[:3]).tolist() == labels


def test_a_refused_fit_and_new_options_leave_the_fitted_model_as_it_was():
    model = KNNClassifier(3).fit(X, LABELS)
    before = model.predict(QUERIES)
    with pytest.raises(ValueError, match="from 1 to 2"):
        model.set_params(k=9, weights="distance").fit([[0], [1]], [0, 1])
    assert (model.predict(QUERIES) == before).all()


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
@pytest.mark.parametrize("kind", [KNNClassifier, KNNRegressor])
@pytest.mark.parametrize("options", [{}, {"scale": "standard", "missing": "fill"}], ids=str)
def test_scikit_learns_own_checks(kind, options):
    excused = {"check_sample_weight_equivalence_on_dense_data": "a weight is not a repeated row"}
    check_estimator(kind(**options), expected_failed_checks=excused, on_skip=None)


def test_works_in_a_pipeline_in_a_grid_search():
    def scores(model, option):
        pipeline = make_pipeline(preprocessing.StandardScaler(), model)
        grid = {f"{pipeline.steps[1][0]}__{option}": [1, 4, 9]}
        return GridSearchCV(pipeline, grid).fit(*datasets.wine()).cv_results_["mean_test_score"]

    expected = scores(neighbors.KNeighborsClassifier(), "n_neighbors")
    np.testing.assert_allclose(scores(KNNClassifier(ties="smallest"), "k"), expected)


@pytest.mark.parametrize(("kind", "y"), [(KNNClassifier, LABELS), (KNNRegressor, X[:, 0])])
def test_works_in_a_pipeline_that_routes_metadata(kind, y):
    pipeline, weights = make_pipeline(kind()), np.arange(200) % 3
    expected = cross_val_score(pipeline, X, y)
    with config_context(enable_metadata_routing=True):
        assert (cross_val_score(pipeline, X, y) == expected).all()
        routed = pipeline.fit(X, y, sample_weight=weights).predict(QUERIES)
    assert (routed == kind().fit(X, y, weights).predict(QUERIES)).all()


def test_a_subclass_may_have_its_own_options():
    class Standardised(KNNClassifier):
        def __init__(self, k=3, **more):
            super().__init__(k, scale="standard", **more)

    ours, expected = Standardised(), KNNClassifier(3, scale="standard")
    assert repr(ours) == "Standardised(k=3)"
    assert (cross_val_score(ours, X, LABELS) == cross_val_score(expected, X, LABELS)).all()
    assert (choose_k(ours, X, LABELS).losses == choose_k(expected, X, LABELS).losses).all()


def test_explain_gives_the_working_in_the_callers_units():
    table = pd.DataFrame({"mass": [1000, 2000, 5000], "kind": ["<b>", "$5 to $10", "<b>"]})
    model = KNNClassifier(2, scale="minmax", weights="distance").fit(table, ["x", "y", "y"])
    working = model.explain(pd.Series({"kind": "<b>", "mass": 2000}))
    assert (working.prediction, working.rows, working.query) == ("x", [0, 2], [2000, "<b>"])
    assert working.values == [[1000, "<b>"], [5000, "<b>"]]
    assert working.distances == [0.25, 0.75]
    assert working.tally == pytest.approx({"x": 0.75, "y": 0.25})
    assert "<b>" in repr(working) and "<b>" not in working._repr_html_()
    assert KNNRegressor(2).fit([[0], [1]], [10, 20]).explain([0]).prediction == 15


@pytest.mark.parametrize("scale", [None, "standard"])
def test_explain_gives_the_callers_units_under_cosine_too(scale):
    model = KNNClassifier(metric="cosine", scale=scale).fit(X, LABELS, np.arange(200) % 2)
    working = model.explain(QUERIES[0])
    np.testing.assert_allclose(working.values, X[working.rows], rtol=1e-14)
