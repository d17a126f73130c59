"""A scale is a weight for each column, and it keeps ties."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlib import KNNClassifier, nearest

GAP_METRICS = [{"metric": name} for name in ("euclidean", "manhattan", "chebyshev")]
GAP_METRICS += [{"metric": "minkowski", "p": p} for p in (1.5, 3)]
SIZES = [(40, 3), (3000, 2), (3000, 9)]  # the definition, a tree, and a product or a grid


def neighbours(examples, queries, k, **options):
    return KNNClassifier(k, **options).fit(examples, np.zeros(len(examples))).kneighbors(queries)


def ratings(rng, rows, width):
    table = rng.integers(1, 8, size=(rows, width))
    table[:2] = [[1], [7]]
    return table


@pytest.mark.parametrize("options", [*GAP_METRICS, {"metric": "hamming"}], ids=str)
@pytest.mark.parametrize(("rows", "width"), SIZES)
@pytest.mark.parametrize("unit", [1, 0.1, 1e-7])
def test_under_minmax_columns_of_equal_range_give_the_unscaled_neighbours(
    options, rows, width, unit
):
    rng = np.random.default_rng(0)
    offsets = np.arange(width)  # in tenths, these make the ranges differ in their last digits
    examples, queries = ((ratings(rng, n, width) + offsets) * unit for n in (rows, 200))
    found = neighbours(examples, queries, 9, scale="minmax", **options)
    expected = nearest(queries, examples, 9, **options)
    assert (found.indices == expected.indices).all()
    spread = 1 if options["metric"] == "hamming" else 6 * unit
    np.testing.assert_allclose(found.distances, expected.distances / spread)


@settings(max_examples=150)
@given(
    options=st.sampled_from(GAP_METRICS),
    scale=st.sampled_from(["minmax", "standard", "own"]),
    size=st.sampled_from(SIZES),
    offset=st.sampled_from([0, 1_700_000_000]),
    seed=st.integers(0, 999),
)
def test_a_query_midway_between_two_rows_gets_the_earlier(options, scale, size, offset, seed):
    rng, (rows, width) = np.random.default_rng(seed), size
    queries = rng.integers(10**6, size=(rows // 2, width)) * rng.integers(1, 9, width) + offset
    steps = rng.integers(-9, 10, size=queries.shape)
    scale = rng.uniform(0.5, 2, width) if scale == "own" else scale
    examples = np.vstack([queries + steps, queries - steps])
    found = neighbours(examples, queries, 2, scale=scale, **options)
    assert (found.indices == np.arange(rows).reshape(2, -1).T).all()
    assert (found.distances[:, 0] == found.distances[:, 1]).all()


def test_the_smallest_case_of_a_tie():
    model = KNNClassifier(1, scale="minmax").fit([[1], [3], [0], [10]], list("abxx"))
    assert model.predict([[2]]) == "a"


@pytest.mark.parametrize("scale", [None, "minmax", "standard", {"at": 0.3}], ids=str)
@pytest.mark.parametrize("step", ["2h", "14s", "6ms", "10us"])
@pytest.mark.parametrize("stored", ["us", "ns"])
@pytest.mark.parametrize("kind", ["dates", "durations"])
def test_a_time_midway_between_two_others_gets_the_earlier_row(scale, step, stored, kind):
    times = pd.date_range("2024-03-05", periods=400, freq=step).as_unit(stored)
    if kind == "durations":
        times = times - pd.Timestamp("2001-01-01")
    examples = pd.DataFrame({"at": times, "other": np.arange(400) * 1e-20})
    queries = examples[:-1].assign(at=times[:-1] + pd.Timedelta(step) / 2, other=0.0)
    for columns in (["at"], ["at", "flag"]):
        examples["flag"], queries["flag"] = np.arange(400) < 399, True
        found = neighbours(examples[columns], queries, 1, scale=scale)
        assert found.indices[:, 0].tolist() == list(range(399))


@pytest.mark.parametrize("options", GAP_METRICS[:3] + GAP_METRICS[4:], ids=str)
@pytest.mark.parametrize("scale", ["minmax", [0.1] * 5 + [0.7]], ids=str)
def test_ratings_beside_a_yes_no_column_keep_their_ties(options, scale):
    rng = np.random.default_rng(0)
    examples = np.column_stack([ratings(rng, 2000, 5), rng.integers(2, size=2000)])
    found = neighbours(examples, examples[:50], 2000, scale=scale, **options)
    for query, distances, rows in zip(examples, *found, strict=False):
        gaps = abs(examples[rows] - query)
        p = options.get("p") or {"euclidean": 2, "manhattan": 1}.get(options["metric"])
        on_paper = (gaps[:, :5] ** p).sum(axis=1) if p else gaps[:, :5].max(axis=1)
        table = pd.DataFrame({"ratings": on_paper, "flag": gaps[:, 5], "distance": distances})
        assert (table.groupby(["ratings", "flag"])["distance"].nunique() == 1).all()


def test_a_full_range_ties_with_a_different_category():
    table = pd.DataFrame({"age": [49, 0, 49, 0], "town": [*"abbb"], "mass": [0, 0, 5, 13]})
    query = pd.DataFrame({"age": [0], "town": ["a"], "mass": [0]})
    assert neighbours(table, query, 2, scale="minmax").distances.tolist() == [[1, 1]]


@pytest.mark.parametrize("options", GAP_METRICS[:3], ids=str)
@pytest.mark.parametrize(("rows", "width"), SIZES)
def test_whole_weights_on_whole_numbers_are_exact(options, rows, width):
    rng = np.random.default_rng(0)
    examples, queries = ratings(rng, rows, width), ratings(rng, 200, width)
    weights = np.resize([3, 1, 3, 0, 7, 1, 2], width)
    found = neighbours(examples, queries, 9, scale=weights, **options)
    expected = nearest(queries * weights, examples * weights, 9, **options)
    assert (found.indices == expected.indices).all()
    assert (found.distances == expected.distances).all()


@given(
    weights=st.lists(st.sampled_from([0.1, 1 / 3, 1, 7e-9, 5e11]), min_size=4, max_size=4),
    seed=st.integers(0, 999),
)
def test_weighted_distances_agree_with_exact_arithmetic(weights, seed):
    query, example = np.random.default_rng(seed).normal(size=(2, 4)) + 1e6
    terms = zip(*(map(Fraction, values) for values in (weights, query, example)), strict=True)
    expected = float(sum((weight * (a - b)) ** 2 for weight, a, b in terms)) ** 0.5
    found = neighbours([example], [query], 1, scale=weights)
    assert found.distances[0, 0] == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.parametrize(
    "scale",
    [
        {"mass": 0.1, "picked": 2},
        {0: 0.1, 2: 2},
        pd.Series({"picked": 2, "mass": 0.1}),
        [0.1, 1, 2],
        np.array([0.1, 1, 2]),
    ],
    ids=lambda scale: type(scale).__name__,
)
def test_own_weights_go_by_name_or_position_in_each_columns_own_units(scale):
    picked = pd.to_datetime(["2020-01-01", "2020-01-04"])
    table = pd.DataFrame({"mass": [10, 50], "colour": ["red", "blue"], "picked": picked})
    found = neighbours(table, table[:1], 2, scale=scale, metric="manhattan")
    assert found.distances[0] == pytest.approx([0, 0.1 * 40 + 1 + 2 * 3])


def test_a_name_comes_before_a_position():
    table = pd.DataFrame([[0, 0], [1, 10]], columns=[1, 0])
    assert neighbours(table, table[:1], 2, scale={0: 0}).distances.tolist() == [[0, 1]]


def test_under_cosine_own_weights_stretch_the_rows():
    examples, queries = np.random.default_rng(0).normal(size=(2, 50, 3))
    found = neighbours(examples, queries, 5, metric="cosine", scale=[1, 5, 0])
    expected = nearest(queries * [1, 5, 0], examples * [1, 5, 0], 5, metric="cosine")
    assert (found.indices == expected.indices).all()


def test_changing_the_callers_weights_later_leaves_the_model_as_it_was():
    weights = np.array([1.0, 9.0])
    model = KNNClassifier(1, scale=weights).fit([[2, 0], [0, 1]], [*"ab"])
    weights[:] = [9, 1]
    assert model.predict([[0, 0]]) == "a"
