"""A workbook is read as it looks on the screen."""

import io
from datetime import time, timedelta

import openpyxl
import pytest

from knnlib import read_table
from knnlib.tables import read_new_rows


def workbook_of(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    file.seek(0)
    return file


def test_a_merged_cell_is_in_each_of_its_rows():
    rows = [["a", 1], [None, 2], [None, 5], ["b", 4], [None, 7]]
    workbook = workbook_of(["Survey"], ["kind", "x"], *rows)
    workbook.active.merge_cells("A1:B1")
    workbook.active.merge_cells("A3:A5")
    assert read_table(saved(workbook))["kind"].fillna("").tolist() == ["a", "a", "a", "b", ""]


def test_durations_and_times_of_day_are_quantities():
    spans = [timedelta(minutes=90), timedelta(hours=50, seconds=0.5), timedelta(hours=-1)]
    times = [time(9, 30), time(0), time(23, 59, 59)]
    table = read_table(saved(workbook_of(["took", "at"], *zip(spans, times, strict=True))))
    assert table["took"].tolist() == spans
    assert table["at"].dt.total_seconds().tolist() == [34200, 0, 86399]


def test_a_stored_number_has_no_decimal_mark():
    table = read_table(saved(workbook_of(["x", "y"], [1.234, "a"], ["2,5", "b"], [1e-7, "c"])))
    assert table["x"].tolist() == [1.234, 2.5, 1e-7]


def test_a_formula_with_no_value_is_refused_where_it_is_needed():
    workbook = workbook_of(["x", "y"], [1, "=A2*2"], [2, "=A3*2"])
    with pytest.raises(ValueError, match="Line 2, column 'y'.*formula with no stored value"):
        read_table(saved(workbook))
    assert read_new_rows(saved(workbook), None, {"x": "number"})["x"].tolist() == [1, 2]


def test_a_hidden_sheet_is_read_only_by_name():
    workbook = workbook_of(["x"], [1])
    hidden = workbook.create_sheet("Lists")
    hidden.sheet_state = "hidden"
    for row in (["z"], [5], [6], [7]):
        hidden.append(row)
    assert list(read_table(saved(workbook))) == ["x"]
    first = read_table(saved(workbook), sheet="Lists")
    assert read_new_rows(saved(workbook), first.attrs["rules"], {"z": "number"}).equals(first)


def test_a_chart_is_no_table():
    workbook = workbook_of(["x"], [1])
    workbook.create_chartsheet("Chart").add_chart(openpyxl.chart.BarChart())
    with pytest.raises(ValueError, match="no sheet 'Chart' with cells"):
        read_table(saved(workbook), sheet="Chart")
