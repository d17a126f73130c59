"""New rows are read as the old ones were, and none without ground passes in silence."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from made_up import independent, towns

from knnlib import evaluate, read_table


@pytest.fixture(scope="module")
def birds():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"mass": rng.normal(4000, 500, 200).round(1)})
    table["ringed"] = rng.choice(["yes", "no"], 200)
    return table.assign(y=np.where(table["mass"] > 3500 + 1000 * (table.ringed == "yes"), *"ab"))


@pytest.fixture(scope="module")
def report(birds):
    return evaluate(birds, "y")


@pytest.mark.parametrize(
    "rows",
    [
        {"mass": 4000, "ringed": "yes"},
        {"Mass": [4000], "ringed": [" YES"], "other": [1]},
        pd.Series({"ringed": "Yes", "mass": 4000}),
        pd.DataFrame({"ringed": ["Yes"], "mass": [4000]}),
    ],
    ids=lambda rows: type(rows).__name__,
)
def test_one_row_in_any_form(report, rows, caplog):
    assert report.predict(rows).tolist() == [report.explain(rows).prediction] == ["b"]
    assert report.predict_proba(rows).to_dict("records") == [{"a": 0, "b": 1}]
    assert caplog.messages == []


def test_the_reports_model_answers_as_the_report_does(report, birds):
    new = birds.assign(ringed=birds["ringed"].str.title())
    expected = report.predict(birds).tolist()
    assert report.model.predict(new).tolist() == expected
    assert report.model.predict(new[["mass", "ringed"]].to_numpy()).tolist() == expected
    assert pickle.loads(pickle.dumps(report)).predict(new).tolist() == expected
    assert (report.predict_proba(new).idxmax(axis=1) == expected).all()


@pytest.mark.parametrize("spelling", [{"yes": "Y", "no": "N"}, {"yes": True, "no": False}])
def test_another_spelling_of_a_category_is_refused_with_both(report, birds, spelling):
    new = birds.assign(ringed=birds["ringed"].map(spelling))
    for predict in (report.predict, report.model.predict):
        with pytest.raises(ValueError, match=f"'ringed' held .*'yes'.* have .*{spelling['yes']}"):
            predict(new)


def test_a_few_unseen_values_and_far_ones_are_named(report, birds, caplog):
    new = birds[:5].set_axis([*"pqrst"])
    new.loc["q", "ringed"], new.loc[["r", "t"], "mass"] = "maybe", 3.75
    assert len(report.predict(new)) == 5
    far, unseen = caplog.messages
    assert "2 of 5 rows (r, t): 'mass' has values far outside" in far and "3.75" in far
    assert "1 of 5 rows (q): 'ringed' has values not seen" in unseen and "maybe" in unseen


def test_rows_like_the_old_ones_are_hardly_ever_doubted(caplog):
    table = independent(np.random.default_rng(0), 400)
    evaluate(table[:300], "y").predict(table[300:])
    assert caplog.messages == []


def test_a_new_town_is_answered_with_a_note(caplog):
    table = towns(np.random.default_rng(0))
    assert len(evaluate(table, "y").predict(table[:3].assign(town="Elsewhere"))) == 3
    assert "'town' has values not seen" in caplog.text


def test_a_short_file_is_read_by_the_first_files_rules(tmp_path):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024") + pd.to_timedelta(rng.integers(360, size=200), "D")
    table = pd.DataFrame({"day": days, "dose": rng.uniform(1, 2, 200).round(3)})
    table["ticket"] = [f"PC {n}" for n in range(200)]
    table["y"] = np.where((days.month > 6) == (table["dose"] > 1.5), "a", "b")
    text = table.to_csv(index=False, sep=";", decimal=",", date_format="%d/%m/%Y")
    report = evaluate(read_table(io.StringIO(text)), "y")
    lines = ["ticket;Dose;day", "330911;1,750;02/11/2024", "363272;1,750;11/02/2024"]
    lines += ["240276;1,125;11/02/2024", "A/4 48871;1,125;02/11/2024"]
    (path := tmp_path / "new.csv").write_text("\n".join(lines))
    with pytest.raises(ValueError):
        read_table(path)
    assert report.predict(path).tolist() == report.predict(str(path)).tolist() == [*"abab"]
    assert report.predict_proba(path).shape == (4, 2)


def test_what_cannot_be_predicted_is_refused(report):
    with pytest.raises(TypeError, match="not list"):
        report.predict([4000, "yes"])
    with pytest.raises(ValueError, match="no column 'ringed'"):
        report.predict({"mass": 4000})
    with pytest.raises(TypeError, match="quantity"):
        evaluate(table := independent(np.random.default_rng(0)), "y").predict_proba(table)


@pytest.mark.parametrize("ignore", [[], ["Mass"]])
def test_another_column_does_not_stand_in_for_a_missing_one(birds, ignore):
    table = birds.assign(Mass=np.random.default_rng(0).normal(4000, 500, 200))
    report, lacking = evaluate(table, "y", ignore=ignore), table.drop(columns="mass")
    for rows in (lacking, io.StringIO(lacking.to_csv(index=False))):
        with pytest.raises(ValueError, match="no column 'mass'"):
            report.predict(rows)
