"""The sketch of principal components changes no answer, and is used only where it pays."""

import tracemalloc
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_exact import KINDS, WEIGHTS, assert_floors_hold, assert_is_the_definition
from threadpoolctl import threadpool_limits

from knnlib import KNNClassifier, nearest, pairwise_distances
from knnlib.column_weights import ColumnWeights
from knnlib.distances import Metric
from knnlib.neighbours import Neighbors
from knnlib.search import axes, components, exact, searcher
from knnlib.search.components import Components
from knnlib.search.searcher import Searcher
from knnlib.search.shortlists import Product


def few_directions(rows, width, rng, noise=0.05):
    """Rows that lie near a space of six dimensions."""
    within = rng.normal(size=(rows, 6)) @ rng.normal(size=(6, width)) / 6**0.5
    return within + noise * rng.normal(size=(rows, width))


def sample(kind, rows, width, seed, name, noise=0.05):
    """Examples, and queries that are like them, copies, the centre, far outside, and unlike."""
    rng = np.random.default_rng(seed)
    data = KINDS[kind](few_directions(rows + 24, width, rng, noise), rng).astype(float)
    unlike = KINDS[kind](rng.normal(size=(8, width)), rng)
    queries = np.vstack([data[-24:], data[:6], data[:1] * 0, data[:2] * 1e6, unlike])
    if name == "cosine":
        data[~data.any(axis=1), 0] = queries[~queries.any(axis=1), 0] = 1
    return data[:rows], queries


def sketch_of(rows, metric):
    return Components(rows, Product(rows, metric))


@contextmanager
def whatever_it_costs():
    """Use the sketch on small jobs too, and however many rows it fails to rule out."""
    with (
        mock.patch.object(exact, "axes_pay", return_value=True),
        mock.patch.object(components, "CROWD", 1),
    ):
        yield


@contextmanager
def counting_queries(way):
    """Gives a list of the sizes of the blocks that this way of shortlisting is brought."""
    sizes, list_near = [], way.list_near

    def counted(self, points, length):
        sizes.append(len(points))
        return list_near(self, points, length)

    with mock.patch.object(way, "list_near", counted):
        yield sizes


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=8)
@given(
    name=st.sampled_from(["euclidean", "cosine"]),
    rows=st.sampled_from([700, 90, 3100]),
    width=st.sampled_from([40, 12, 130]),
    noise=st.sampled_from([0.05, 0, 1e-4, 1]),
    k=st.sampled_from([5, 1, 30]),
    seed=st.integers(0, 2**16),
    part_rows=st.sampled_from([searcher.PART_ROWS, 400]),
)
def test_nearest_is_the_definition(kind, name, rows, width, noise, k, seed, part_rows):
    examples, queries = sample(kind, rows, width, seed, name, noise)
    with whatever_it_costs(), mock.patch.object(searcher, "PART_ROWS", part_rows):
        found = nearest(queries, examples, k, metric=name)
    assert_is_the_definition(found, pairwise_distances(queries, examples, metric=name), k)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("crowd", [1, components.CROWD])
@pytest.mark.parametrize("way", ["euclidean", "cosine", *WEIGHTS])
def test_no_row_left_off_a_shortlist_is_under_its_floor(kind, crowd, way):
    metric = Metric.named("cosine" if way == "cosine" else "euclidean")
    if way in WEIGHTS:
        amounts = WEIGHTS[way](60, np.random.default_rng(0))
        metric = replace(metric, weights=ColumnWeights(amounts, np.multiply))
    examples, queries = map(metric.prepare, sample(kind, 500, 60, 0, metric.name))
    with mock.patch.object(components, "CROWD", crowd):
        assert_floors_hold(sketch_of, metric, examples, queries)


def has_too_high_a_score(sketch, rows, queries):
    drawn, norms = sketch.wide.draw_queries(queries)
    scores = sketch.narrow_scores(drawn)[:, : len(rows)]
    lengths = sketch.wide.least_length(scores + norms[:, None])
    return (lengths > sketch.metric.table(queries, rows[sketch.row_at])).any()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("noise", [0, 1e-4, 0.05])
def test_no_narrow_score_is_too_high(kind, noise):
    examples, queries = sample(kind, 200, 300, 0, "euclidean", noise)
    sketch = sketch_of(examples, Metric.named("euclidean"))
    assert np.isfinite(sketch.sketch).all()
    assert not has_too_high_a_score(sketch, examples, queries)


@pytest.mark.parametrize("width", [axes.NARROWEST, 784, axes.WIDEST])
def test_the_margin_is_enough_for_leftovers_that_rounding_would_hide(width):
    """The axes hold nearly all of these rows, so r² is the difference of two near equals."""
    rows = few_directions(300, width, np.random.default_rng(0), noise=1e-4)
    sketch = sketch_of(rows, Metric.named("euclidean"))
    drawn = sketch.wide.sketch[sketch.row_at]
    centred = drawn[:, :-1].astype(float)
    narrow = sketch.sketch[: len(rows), :-1].astype(float)
    assert (narrow @ narrow.T >= centred @ centred.T).all()
    sketch.margin = 0
    with np.errstate(invalid="ignore"):
        narrow = sketch.project(drawn, leftover_sign=1)[:, :-1].astype(float)
    narrow = np.nan_to_num(narrow)
    assert not (narrow @ narrow.T >= centred @ centred.T).all()


@pytest.mark.parametrize("kind", KINDS)
def test_the_axes_are_perpendicular_and_of_length_1_whatever_the_rows(kind):
    found = sketch_of(sample(kind, 90, 200, 0, "euclidean")[0], Metric.named("euclidean")).axes
    assert abs(found.T.astype(float) @ found - np.eye(50)).max() <= 2 * Product.U


def test_columns_of_categories_are_searched_exactly():
    rng = np.random.default_rng(0)
    data = np.column_stack([rng.integers(40, size=(1100, 2)), few_directions(1100, 30, rng)])
    metric = Metric.named("euclidean", None, (0, 1))
    with whatever_it_costs(), counting_queries(Components) as asked:
        found = Searcher(data[:1000], metric).nearest(data[1000:], 6)
    assert asked
    assert_is_the_definition(found, metric.table(data[1000:], data[:1000]), 6)


ROWS, WIDTH, QUERIES = axes.FEWEST_ROWS, axes.NARROWEST, axes.FEWEST_QUERIES


@pytest.fixture(scope="module")
def large():
    """The smallest job for which the sketch is made, with no limit changed."""
    data = few_directions(ROWS + QUERIES, WIDTH, np.random.default_rng(0))
    return data[:ROWS], data[ROWS:]


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda X: X, {}),
        (lambda X: X, {"metric": "cosine"}),
        (lambda X: X * np.arange(1, WIDTH + 1), {"scale": "standard"}),
        (lambda X: (X * 3).round() + 1e15, {}),
        (lambda X: X * 1e140, {}),
        (lambda X: X * 1e-120, {}),
        (lambda X: X * np.where(np.arange(len(X)) == 64, 1e22, 1)[:, None], {}),
    ],
    ids=["plain", "cosine", "scaled", "ties far away", "enormous", "minute", "an outlier"],
)
def test_a_large_job_is_settled_by_the_sketch_and_is_the_definition(large, change, options):
    examples, queries = map(change, large)
    model = KNNClassifier(**options).fit(examples, np.zeros(ROWS))
    with threadpool_limits(2), counting_queries(Product) as left_over:
        found = model.kneighbors(queries)
    assert sum(left_over) < QUERIES / 10
    with mock.patch.object(exact, "SMALL_JOB", np.inf):  # every job goes by the definition
        expected = model.kneighbors(queries[::32])
    np.testing.assert_array_equal(found.indices[::32], expected.indices)
    np.testing.assert_array_equal(found.distances[::32], expected.distances)


def test_the_sketch_is_not_made_where_it_would_not_pay(large):
    examples, queries = large
    random = np.random.default_rng(0).normal(size=examples.shape)
    with mock.patch.object(exact, "Components", side_effect=AssertionError("made")):
        nearest(queries, random, 5)
        nearest(queries[:100], examples, 5)
        nearest(queries, examples[:2000], 5)
        nearest(queries, examples, 100)


def test_queries_unlike_the_examples_soon_give_the_sketch_up_and_stay_within_memory():
    rng = np.random.default_rng(0)
    examples, queries = few_directions(ROWS, WIDTH, rng, noise=1), rng.normal(size=(QUERIES, WIDTH))
    tracemalloc.start()
    with threadpool_limits(1), counting_queries(Components) as asked:
        found = nearest(queries, examples, 5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(asked) == 1 and peak < 40e6
    some = Neighbors(found.distances[::32], found.indices[::32])
    assert_is_the_definition(some, pairwise_distances(queries[::32], examples), 5)


def test_sorted_rows_do_not_defeat_the_probes():
    """Unshuffled, a query's likeliest rows could all be in one hand."""
    rng = np.random.default_rng(0)
    kinds = np.arange(ROWS) // 250
    examples = 5 * rng.normal(size=(32, WIDTH))[kinds] + few_directions(ROWS, WIDTH, rng)
    sketch = sketch_of(examples, Metric.named("euclidean"))
    _, floor = sketch.shortlist(examples[::40], 12)
    assert (floor > 0).all()
