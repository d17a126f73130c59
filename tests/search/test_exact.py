"""Every way of searching returns the plain definition, index for index."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from knnlib import KNNClassifier, datasets, nearest, pairwise_distances
from knnlib.column_weights import ColumnWeights
from knnlib.distances import Metric
from knnlib.search import exact, searcher, shortlists, sketch
from knnlib.search.searcher import Searcher

METRICS = [(name, None) for name in ("euclidean", "manhattan", "chebyshev", "cosine", "hamming")]
METRICS += [("minkowski", 1.5), ("minkowski", 3), ("minkowski", 200)]

# Each turns a table of normal random numbers into data that is hard in its own way.
KINDS = {
    "normal": lambda X, rng: X,
    "ties": lambda X, rng: X.round().astype(np.int64),
    "tenths": lambda X, rng: (X / 3).round(1),
    "duplicates": lambda X, rng: X[rng.integers(7, size=len(X))],
    "identical": lambda X, rng: np.ones_like(X),
    "boolean": lambda X, rng: X > 0.8,
    "uint8": lambda X, rng: (X * 60 + 128).clip(0, 255).astype(np.uint8),
    "float32": lambda X, rng: (X + 20000).astype(np.float32),
    "offset": lambda X, rng: X + 1.7e9 * (np.arange(X.shape[1]) == 0),
    "huge offset": lambda X, rng: X.round() + 1e15,
    "far clusters": lambda X, rng: X + 1e9 * rng.integers(3, size=(len(X), 1)),
    "tight clusters": lambda X, rng: X * 1e-4 + rng.integers(40, size=(len(X), 1)),
    "outliers": lambda X, rng: X * np.where(rng.random((len(X), 1)) < 0.03, 1e22, 1),
    "enormous": lambda X, rng: X * 1e140,
    "minute": lambda X, rng: X * 1e-120,
    "columns of all sizes": lambda X, rng: X * 10.0 ** rng.integers(-30, 30, X.shape[1]),
    "rows of all sizes": lambda X, rng: X * 10.0 ** rng.integers(-60, 60, (len(X), 1)),
    "sphere": lambda X, rng: X / np.linalg.norm(X, axis=1, keepdims=True),
    "sorted": lambda X, rng: np.sort(X, axis=0),
}


def sample(kind, rows, width, seed, metric):
    """Examples, and queries that are new, copies of examples, the centre, and far outside."""
    rng = np.random.default_rng(seed)
    data = KINDS[kind](rng.normal(size=(rows + 24, width)), rng)
    queries = np.vstack([data[-24:], data[:6], data[:1] * 0, data[:2] * 1e6])
    if metric == "cosine":
        data[~data.any(axis=1), 0] = queries[~queries.any(axis=1), 0] = 1
    return data[:rows], queries


def assert_is_the_definition(found, distances, k):
    order = np.argsort(distances, axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(found.indices, order)
    np.testing.assert_array_equal(found.distances, np.take_along_axis(distances, order, axis=1))


def assert_floors_hold(way, metric, examples, queries):
    listed, floor = way(examples, metric).shortlist(queries, 7)
    distances = metric.table(queries, examples)
    assert all(len(set(row)) == 7 for row in listed)
    np.put_along_axis(distances, listed, np.inf, axis=1)
    assert (distances.min(axis=1) >= floor).all()


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=25)
@given(
    metric=st.sampled_from(METRICS),
    rows=st.sampled_from([1500, 37, 400, 4001]),
    width=st.sampled_from([9, 1, 2, 3, 4, 5, 16, 40]),
    k=st.sampled_from([5, 1, 2, 20, 37]),
    seed=st.integers(0, 2**16),
    threads=st.sampled_from([1, 2, 3]),
    part_rows=st.sampled_from([searcher.PART_ROWS, 700, 30]),
)
def test_nearest_is_the_definition(kind, metric, rows, width, k, seed, threads, part_rows):
    options = {"metric": metric[0], "p": metric[1]}
    examples, queries = sample(kind, rows, width, seed, metric[0])
    sizes = {"PART_ROWS": part_rows, "BRIEF_JOB": searcher.BRIEF_JOB * (seed % 2)}
    with threadpool_limits(threads), mock.patch.multiple(searcher, **sizes):
        found = nearest(queries, np.asfortranarray(examples), k, **options)
    assert_is_the_definition(found, pairwise_distances(queries, examples, **options), k)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("metric", "width"), [("euclidean", 8), ("euclidean", 2), ("manhattan", 8)]
)
def test_many_queries_on_the_thread_pool_in_any_batches(kind, metric, width):
    data = KINDS[kind](
        *(lambda rng: (rng.normal(size=(3600, width)), rng))(np.random.default_rng(1))
    )
    examples, queries = data[:3000], data[3000:]
    model = KNNClassifier(3, metric=metric).fit(examples, np.zeros(3000))
    distances = pairwise_distances(queries, examples, metric=metric)
    for batch in (slice(0, 1), slice(None), slice(1, 2), slice(5, 12), slice(0, 0)):
        assert_is_the_definition(model.kneighbors(queries[batch]), distances[batch], 3)


def test_a_thread_can_bring_several_tiles_of_queries_to_length_1():
    rng = np.random.default_rng(0)
    examples, queries = rng.normal(size=(100, 900)), rng.normal(size=(700, 900))
    found = nearest(queries, examples, 1, metric="cosine")
    assert_is_the_definition(found, pairwise_distances(queries, examples, metric="cosine"), 1)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("way", "name", "p", "width"),
    [
        (shortlists.Product, "euclidean", None, 1),
        (shortlists.Product, "euclidean", None, 300),
        (shortlists.Product, "cosine", None, 12),
        (shortlists.Product, "minkowski", 3, 5),
        (shortlists.Tree, "euclidean", None, 3),
        (shortlists.Tree, "minkowski", 1.5, 2),
        (shortlists.Tree, "chebyshev", None, 2),
        (shortlists.Grid, "manhattan", None, 70),
        (shortlists.Grid, "chebyshev", None, 70),
        (shortlists.Grid, "hamming", None, 9),
        *[(shortlists.Direct, name, None, 20) for name, p in METRICS if p is None],
    ],
)
def test_no_row_left_off_a_shortlist_is_under_its_floor(kind, way, name, p, width):
    metric = Metric.named(name, p)
    examples, queries = (metric.prepare(a.astype(float)) for a in sample(kind, 600, width, 0, name))
    assert_floors_hold(way, metric, examples, queries)


@pytest.mark.parametrize("width", [1, 3, 16, 300])
def test_the_margin_for_rounding_is_needed_and_is_enough(width):
    """Every score, not only the lowest, is at most the true squared distance."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, width)) * 1e-3 + 7 * rng.integers(3, size=(300, 1))
    metric = Metric.named("euclidean")
    product = shortlists.Product(rows, metric)

    def too_high():
        drawn = product.draw(rows, np.empty((300, width + 1), np.float32))
        left = np.hstack([-2 * drawn[:, :-1], np.ones((300, 1), np.float32)])
        squares = (left @ drawn.T + drawn[:, -1:].astype(float)) * product.unit**2
        return (squares > metric.table(rows, rows) ** 2).any()

    assert not too_high()
    product.shrink = 1.0
    assert too_high()


@pytest.mark.parametrize(
    ("metric", "width", "way"),
    [("euclidean", 2, "Tree"), ("euclidean", 16, "Product"), ("manhattan", 16, "Grid")],
)
@pytest.mark.parametrize(
    "kind", ["normal", "offset", "enormous", "minute", "sorted", "far clusters"]
)
def test_ordinary_data_is_settled_by_its_shortlists(metric, width, way, kind):
    examples, queries = sample(kind, 3000, width, 0, metric)
    search = Searcher(examples, Metric.named(metric))
    with mock.patch.object(exact, "by_definition", side_effect=AssertionError("fell back")):
        search.nearest(queries[:30], 5)
    assert type(search.kept[0].shortlister).__name__ == way


@pytest.mark.parametrize(("metric", "p"), [m for m in METRICS if m[0] != "cosine"])
@pytest.mark.parametrize("levels", [(2,), (3, 5), (2, 40, 900)])
def test_columns_of_categories_are_searched_exactly(metric, p, levels):
    rng = np.random.default_rng(0)
    data = np.column_stack([*(rng.integers(n, size=2100) for n in levels), rng.random(2100)])
    data[-5:, 0] = levels[0]  # unseen in training
    measure = Metric.named(metric, p, tuple(range(len(levels))))
    found = Searcher(data[:2000], measure).nearest(data[2000:], 6)
    assert_is_the_definition(found, measure.table(data[2000:], data[:2000]), 6)


# Each gives a weight for so many columns.
WEIGHTS = {
    "all equal": lambda width, rng: np.full(width, 1 / 6),
    "all different": lambda width, rng: rng.uniform(0.1, 3, width),
    "shared, alone and zero": lambda width, rng: np.resize([1 / 6, 0.7, 1 / 6, 0, 3, 3], width),
    "of all sizes": lambda width, rng: 10.0 ** rng.integers(-9, 3, width),
}
WEIGHTED_METRICS = [m for m in METRICS if m[0] not in ("cosine", "hamming")]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=20)
@given(
    metric=st.sampled_from(METRICS),
    scale=st.sampled_from([*WEIGHTS, "minmax", "standard"]),
    rows=st.sampled_from([1500, 37, 4001]),
    width=st.sampled_from([9, 1, 2, 3, 5, 40]),
    k=st.sampled_from([5, 1, 20]),
    seed=st.integers(0, 2**16),
    part_rows=st.sampled_from([searcher.PART_ROWS, 700]),
)
def test_a_scaled_search_is_the_definition(kind, metric, scale, rows, width, k, seed, part_rows):
    name, p = metric
    examples, queries = sample(kind, rows, width, seed, name)
    if scale in WEIGHTS:
        scale = WEIGHTS[scale](width, np.random.default_rng(seed))
    if name == "hamming":
        scale = "minmax"
    if name == "cosine":  # weights that leave no row all zeros
        scale = 0.1 + np.random.default_rng(seed).random(width)
    model = KNNClassifier(k, metric=name, p=p, scale=scale)
    with mock.patch.object(searcher, "PART_ROWS", part_rows):
        found = model.fit(examples, np.zeros(rows)).kneighbors(queries)
    with mock.patch.object(exact, "SMALL_JOB", np.inf):  # every job goes by the definition
        expected = model.fit(examples, np.zeros(rows)).kneighbors(queries)
    np.testing.assert_array_equal(found.indices, expected.indices)
    np.testing.assert_array_equal(found.distances, expected.distances)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(
    ("way", "name", "p", "width"),
    [
        (shortlists.Product, "euclidean", None, 30),
        (shortlists.Product, "minkowski", 3, 7),
        (shortlists.Tree, "euclidean", None, 3),
        (shortlists.Tree, "manhattan", None, 2),
        (shortlists.Grid, "manhattan", None, 40),
        (shortlists.Grid, "chebyshev", None, 7),
        (shortlists.Direct, "euclidean", None, 7),
    ],
)
def test_floors_hold_under_weights(kind, weights, way, name, p, width):
    amounts = WEIGHTS[weights](width, np.random.default_rng(0))
    metric = replace(Metric.named(name, p), weights=ColumnWeights(amounts, np.multiply))
    assert_floors_hold(way, metric, *(a.astype(float) for a in sample(kind, 600, width, 0, name)))


def test_a_floor_must_allow_for_the_rounding_of_weighted_coordinates():
    rng = np.random.default_rng(0)
    rows = rng.integers(30, size=(900, 2)) + 1e14 * (np.arange(900) % 3 == 0)[:, None]
    weights = ColumnWeights(np.array([3.0, 7.0]), np.divide)
    metric = replace(Metric.named("euclidean"), weights=weights)
    assert_floors_hold(shortlists.Tree, metric, rows, rows)
    with mock.patch.object(sketch, "PLACING", 0), pytest.raises(AssertionError):
        assert_floors_hold(shortlists.Tree, metric, rows, rows)


@pytest.mark.parametrize(
    ("metric", "width", "way"),
    [("euclidean", 2, "Tree"), ("euclidean", 16, "Product"), ("manhattan", 16, "Grid")],
)
@pytest.mark.parametrize("kind", ["offset", "minute", "columns of all sizes"])
@pytest.mark.parametrize("scale", ["minmax", "standard"])
def test_scaled_data_is_settled_by_its_shortlists(metric, width, way, kind, scale):
    examples, queries = sample(kind, 3000, width, 0, metric)
    model = KNNClassifier(metric=metric, scale=scale).fit(examples, np.zeros(3000))
    used = getattr(shortlists, way)
    with (
        mock.patch.object(exact, "by_definition", side_effect=AssertionError("fell back")),
        mock.patch.object(used, "list_near", autospec=True, side_effect=used.list_near) as listed,
    ):
        model.kneighbors(queries[:30])
    assert listed.called


@pytest.mark.parametrize(("metric", "p"), WEIGHTED_METRICS)
@pytest.mark.parametrize("weights", WEIGHTS)
def test_weighted_categories_are_searched_exactly(metric, p, weights):
    rng = np.random.default_rng(0)
    data = np.column_stack([*(rng.integers(n, size=2100) for n in (2, 40, 5)), rng.random(2100)])
    amounts = ColumnWeights(WEIGHTS[weights](4, rng), np.multiply)
    measure = replace(Metric.named(metric, p, (0, 1, 2)), weights=amounts)
    found = Searcher(data[:2000], measure).nearest(data[2000:], 6)
    assert_is_the_definition(found, measure.table(data[2000:], data[:2000]), 6)


def test_real_data_whose_neighbours_depend_on_the_order_of_summation():
    X = datasets.yeast().X
    plain = np.sqrt(((X[:, None] - X) ** 2).sum(axis=2))
    assert_is_the_definition(nearest(np.asfortranarray(X), X, 16), plain, 16)


@pytest.mark.parametrize("rows", [2, 5000])
def test_gaps_too_small_to_square_are_refused_but_tiny_values_are_not(rows):
    examples = np.column_stack([np.arange(rows), np.full(rows, 1e-200)])
    assert nearest([[1.2, 0]] * 9, examples, 1).indices[0, 0] == 1
    with pytest.raises(ValueError, match="differ by only 1e-200"):
        nearest([[1, 0]] * 9, examples, 1)
