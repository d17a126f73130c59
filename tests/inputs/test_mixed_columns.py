"""DataFrames of numbers, categories, booleans, dates and gaps."""

import datetime
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from knnlib import KNNClassifier

TRAIN = pd.DataFrame(
    {
        "mass": [10, 20, 50],
        "colour": ["red", "blue", "red"],
        "ripe": [True, False, False],
        "picked": pd.to_datetime(["2020-01-01", "2020-01-03", "2020-01-11"]),
    }
)


def distances(train, query, **options):
    """From the first query to each training row, in the order of the rows."""
    model = KNNClassifier(len(train), **{"scale": "minmax", **options})
    found = model.fit(train, np.zeros(len(train))).kneighbors(query)
    return found.distances[0, found.indices[0].argsort()]


@pytest.mark.parametrize(
    ("options", "combine"),
    [
        ({"metric": "manhattan"}, np.sum),  # Gower's distance, times the number of columns
        ({"metric": "euclidean"}, np.linalg.norm),
        ({"metric": "chebyshev"}, np.max),
        ({"metric": "minkowski", "p": 3}, lambda gaps: np.linalg.norm(gaps, 3)),
        ({"metric": "hamming"}, lambda gaps: np.mean(np.array(gaps) > 0)),
    ],
)
def test_a_differing_category_counts_as_a_full_range_under_every_metric(options, combine):
    gaps = [[0, 0, 0, 0], [0.25, 1, 1, 0.2], [1, 0, 1, 1]]
    assert distances(TRAIN, TRAIN, **options) == pytest.approx([combine(row) for row in gaps])


@pytest.mark.parametrize("scale", [None, "minmax", "standard"])
def test_an_unseen_category_is_1_from_every_category(scale):
    query = pd.DataFrame({"colour": ["green"]})
    assert distances(TRAIN[["colour"]], query, scale=scale).tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t[t.columns[::-1]].assign(extra="ignored"),
        lambda t: t.astype({"colour": "category", "mass": "Int64", "ripe": "boolean"}),
        lambda t: t.astype(object),
        lambda t: t.assign(picked=t.picked.dt.date),
        lambda t: t.assign(picked=t.picked.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        lambda t: t.assign(picked=t.picked.astype("datetime64[s]")),
    ],
)
def test_another_order_or_storage_of_the_same_values_changes_nothing(change):
    expected = distances(TRAIN, TRAIN)
    assert (distances(TRAIN, change(TRAIN)) == expected).all()
    assert (distances(change(TRAIN)[TRAIN.columns], TRAIN) == expected).all()


def test_a_query_may_be_a_plain_list_in_the_training_order():
    query = [[10, "red", True, datetime.date(2020, 1, 1)]]
    assert (distances(TRAIN, query) == distances(TRAIN, TRAIN)).all()


def test_unscaled_dates_and_durations_are_in_days():
    times = TRAIN[["picked"]].assign(wait=pd.to_timedelta([0, 12, 0], "h"))
    assert distances(times, times, scale=None, metric="manhattan").tolist() == [0, 2.5, 10]


def test_a_category_is_the_same_whether_a_file_delivers_it_as_text_or_as_a_number():
    train = pd.DataFrame({"grade": ["1", "2", "A"]})
    for spelt in (train, train.replace("2", "02"), train.replace("2", "2.0")):
        assert distances(spelt, pd.DataFrame({"grade": [2.0]})).tolist() == [1, 0, 1]


def test_periods_and_times_of_day_are_measured():
    months = pd.DataFrame({"dtype": pd.period_range("2020-01", periods=3, freq="M")})
    assert distances(months, months, scale=None).tolist() == [0, 31, 60]
    hours = pd.DataFrame({"at": [datetime.time(6), datetime.time(18)]})
    assert distances(hours, hours, scale=None).tolist() == [0, 0.5]


@pytest.mark.parametrize("blank", [pd.NaT, None, np.nan, pd.NA])
@pytest.mark.parametrize("at", [datetime.time, lambda hours: datetime.timedelta(hours=hours)])
def test_a_blank_does_not_make_times_into_categories(blank, at):
    """`column.dt.time` gives such a column."""
    hours = pd.DataFrame({"at": pd.Series([at(6), at(18), blank], dtype=object)})
    assert distances(hours, hours, scale=None, missing="fill").tolist() == [0, 0.5, 0.25]


def test_blanks_are_refused_or_filled_from_the_training_rows_alone():
    query = pd.DataFrame({name: [None, TRAIN[name][2]] for name in TRAIN})
    with pytest.raises(ValueError, match="row 0, column 'mass'.*missing='fill'"):
        distances(TRAIN, query)
    typical = TRAIN[1:2].assign(colour="red")
    assert (distances(TRAIN, query, missing="fill") == distances(TRAIN, typical)).all()


@pytest.mark.parametrize(
    ("train", "query", "message"),
    [
        (TRAIN.assign(mass=[1, "?", 3]), TRAIN, r"'mass' holds numbers, but has '\?' at row 1"),
        (TRAIN, TRAIN.assign(mass="heavy"), "text 'heavy'.*row 0, column 'mass'"),
        (TRAIN, TRAIN.assign(picked=3), "'picked' held a date in training"),
        (TRAIN, TRAIN.assign(mass=TRAIN.picked), "'mass' held a number in training"),
    ],
)
def test_a_column_of_the_wrong_kind_is_refused(train, query, message):
    with pytest.raises(ValueError, match=message):
        distances(train, query)


def test_cosine_refuses_categories_rather_than_become_another_metric():
    with pytest.raises(ValueError, match="cosine.*'colour'"):
        distances(TRAIN, TRAIN, metric="cosine", scale=None)


def test_thousands_of_categories_stay_apart_without_a_column_each():
    table = pd.DataFrame({"town": [f"town {n % 5000}" for n in range(10_000)]})
    tracemalloc.start()
    found = KNNClassifier(3).fit(table, np.zeros(10_000)).kneighbors(table[4990:5000])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.distances.tolist() == [[0, 0, 1]] * 10
    assert peak < 10_000 * 5000  # less than one byte for each cell of a one-hot table


def test_times_of_day_and_durations_may_share_a_column():
    """A workbook's cells are times up to 24 hours, and durations from there on."""
    cells = [datetime.time(6), datetime.timedelta(hours=30), datetime.time(18)]
    hours = pd.DataFrame({"took": cells})
    assert distances(hours, hours, scale=None).tolist() == [0, 1, 0.5]
