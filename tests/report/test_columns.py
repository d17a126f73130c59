"""Which columns and spellings `evaluate` takes, judged by their values."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from made_up import counted, independent, mixed_up, prices
from reading import said

from knnlib import evaluate


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("name", ["lipid", "Amount paid", "id", "Sample number"])
def test_a_name_does_not_make_a_column_an_identifier(rng, name):
    table = independent(rng)
    table[name] = rng.choice(5000, 300, replace=False)
    assert name in evaluate(table, "y").columns_used


def test_a_dose_or_a_sorted_income_is_no_counter(rng):
    for values in (np.arange(10, 3010, 10), np.sort(rng.choice(70_000, 300, replace=False))):
        table = independent(rng).assign(amount=values)
        table["y"] += 8 * values / values.max()
        report = evaluate(table, "y")
        assert "amount" in report.columns_used and report.test == "shuffled"


def test_a_shuffled_counter_may_repeat_a_value(rng):
    table = counted(rng, share=0.9)
    table.loc[0, "n"] = table.loc[1, "n"]
    assert "counts the rows" in evaluate(table, "y").columns_left_out["n"]


def test_the_hour_of_the_day_is_no_counter(rng):
    assert "hour" in evaluate(independent(rng).assign(hour=np.arange(300) % 24), "y").columns_used


@pytest.mark.parametrize(
    ("classes", "disguise"),
    [
        (True, lambda y: y.map({True: "approved", False: "declined"})),
        (True, lambda y: 7 - y.astype(int)),
        (True, lambda y: y.map({True: "a", False: "b"}).where(y.index % 10 > 0)),
        (False, lambda y: 1.17 * y + 3),
        (False, lambda y: np.exp(-y)),
    ],
)
def test_the_target_under_another_name_is_left_out(rng, classes, disguise):
    table = independent(rng, classes=classes)
    table["leak"] = disguise(table["y"])
    assert "target under another name" in evaluate(table, "y").columns_left_out["leak"]
    assert "leak" in evaluate(table, "y", keep="leak").columns_used


@pytest.mark.parametrize("classes", [True, False])
def test_a_column_that_is_nearly_perfect_alone_is_named_in_the_verdict(rng, classes):
    table = independent(rng, classes=classes)
    assert "Beware" not in said(evaluate(table, "y"))
    table["leak"] = table["y"] + 0.02 * rng.normal(size=300)
    verdict = repr(evaluate(table, "y")).split("\n\n")[1]
    assert "Beware: 'leak' can predict almost perfectly alone" in " ".join(verdict.split())


@pytest.mark.parametrize(
    ("counts", "classes"),
    [
        ({"AA": 30, "Aa": 30, "aa": 30}, ["AA", "Aa", "aa"]),
        ({"AA": 60, "Aa": 30, "aa": 9, "aa ": 1}, ["AA", "Aa", "aa"]),
        ({"AaBb": 30, "aabb": 30}, ["AaBb", "aabb"]),
        ({"CO": 30, "Co": 30, "Fe": 30, "FE": 1}, ["CO", "Co", "Fe"]),
        ({"Y": 40, "N": 40, "y": 2, " N": 30}, ["N", "Y"]),
        ({"Yes": 30, "yes": 25, "No": 30, "no": 25}, ["No", "Yes"]),
    ],
)
def test_letter_case_tells_classes_apart_only_in_common_codes(rng, counts, classes):
    labels = rng.permutation(np.repeat(list(counts), list(counts.values())))
    assert list(evaluate(independent(rng, len(labels)).assign(y=labels), "y").recall) == classes


@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced"}, {"time": "date"}], ids=str)
def test_a_column_alone_goes_by_the_reports_own_measure_and_baseline(rng, options):
    table = independent(rng, 600)
    table["y"] = table["x0"] > 1
    report = evaluate(table, "y", **options)
    assert report.error_alone("x0") < report.baseline / 4
    assert report.error_alone("x2") == pytest.approx(report.baseline, rel=0.2)
    assert report.predict(table).notna().all() and report.model.n_features_in_ == 4


@pytest.mark.parametrize("cells", [[[1], [2], {}], [1, "?", 2.5], [None, None, None]], ids=str)
def test_an_ignored_column_may_hold_anything(rng, cells):
    table = independent(rng)
    expected = evaluate(table, "y").error
    assert evaluate(table.assign(odd=cells * 100), "y", ignore="odd").error == expected


@pytest.mark.parametrize(
    "levels",
    [[3, 1, 4, 2], [0.5, 1.5, 2.5, np.nan], [0, 1, 2, "3+"], pd.date_range("2020", periods=4)],
    ids=["whole numbers", "fractions", "numbers and a word", "dates"],
)
def test_a_column_that_is_declared_categories_is_categories(rng, levels):
    table, codes = independent(rng), rng.integers(4, size=300)
    table["y"] += 3 * (codes % 2)
    declared = table.assign(code=pd.Series(levels).take(codes).astype("category").array)
    as_words = table.assign(code=np.array(list("pqrs"))[codes]).where(declared.notna())
    report, expected = evaluate(declared, "y"), evaluate(as_words, "y")
    assert "As categories: code." in said(report)
    pd.testing.assert_series_equal(report.predictions, expected.predictions)
    pd.testing.assert_series_equal(report.predict(declared), expected.predict(as_words))
    from_a_file = report.predict(io.StringIO(declared.to_csv(index=False)))
    pd.testing.assert_series_equal(from_a_file, expected.predict(as_words))


@pytest.mark.parametrize("spell", [int, str])
def test_a_target_that_is_declared_categories_is_classes(rng, spell):
    table = independent(rng)
    codes = (table["y"].rank() // 12).astype(int).map(spell)
    table["y"] = pd.Categorical(codes, [*codes.unique(), spell(99)])  # one of which is unused
    report = evaluate(table, "y")
    assert report.task == "classify" and set(report.recall) == set(codes)


def test_ignored_dates_tell_the_time_in_any_form(rng):
    table = mixed_up(rng, prices(rng, 200).assign(x=rng.normal(size=200).cumsum()))
    expected = evaluate(table, "y", ignore="day")
    report = evaluate(table.assign(day=table["day"].dt.date), "y", ignore="day")
    assert (report.test, report.error) == ("time", expected.error)


def test_a_series_cannot_ignore_its_only_column(rng):
    with pytest.raises(ValueError, match="No column is left"):
        evaluate(prices(rng, 50), "y", time="day", ignore="day")


def test_one_column_may_be_named_by_a_numpy_integer(rng):
    table = independent(rng).set_axis(range(independent(rng).shape[1]), axis=1)
    report = evaluate(table, table.columns[-1], ignore=np.int64(0))
    assert 0 in report.columns_left_out


@pytest.mark.parametrize(
    ("option", "fate"), [("time", "left out of the test"), ("groups", "each a group of its own")]
)
def test_rows_with_no_time_or_group_are_counted(rng, option, fate):
    table = independent(rng).assign(key=np.where(np.arange(300) % 5, np.arange(300) // 6, np.nan))
    report = evaluate(table, "y", ignore="key", **{option: "key"})
    assert f"Rows with no 'key', which were {fate}: 60." in said(report)
    with pytest.raises(ValueError, match="'key' (is blank|has too few)"):
        evaluate(table.assign(key=np.nan), "y", **{option: "key"})


def test_a_pickle_holds_no_column_that_was_left_out(rng):
    table = independent(rng).assign(
        email=[f"secret{row}@example.org" for row in range(300)],
        ward=rng.choice(["secret east", "secret west"], 300),
    )
    report = evaluate(table, "y", ignore="ward")
    assert b"secret" not in pickle.dumps(report)
    assert said(pickle.loads(pickle.dumps(report))) == said(report)


def test_own_weights_name_a_column_that_is_used(rng):
    table = independent(rng)
    table.insert(0, "id", range(300))
    for scale in ({0: 0}, {"id": 0}):
        with pytest.raises(ValueError, match="the columns that are used are"):
            evaluate(table, "y", scale=scale)
    assert evaluate(table, "y", scale={"x0": 2}).model.scale == {"x0": 2}


def test_cosine_needs_no_scale_to_be_named(rng):
    table = independent(rng)
    expected = evaluate(table, "y", metric="cosine", scale="standard")
    assert evaluate(table, "y", metric="cosine").error == expected.error


@pytest.mark.parametrize(("cell", "options"), [(np.inf, {}), (np.nan, {"missing": "refuse"})])
def test_a_refusal_names_the_tables_own_row(rng, cell, options):
    table = independent(rng)
    table.loc[:4, "y"], table.loc[7, "x0"] = np.nan, cell
    with pytest.raises(ValueError, match="at row 7, column 'x0'"):
        evaluate(table, "y", **options)
