"""A later file is read as the first one was, however short it is."""

import copy
import io

import pandas as pd
import pytest

from knnlib.inputs.columns import column_kind
from knnlib.tables import read_new_rows

FIRST = """\
Ticket;Body Mass;seen;town;rh;paid;took;y
A/4 48871;0,5;25/01/2024;01234;+;true;1:30:00;a
PC 17599;unknown;03/02/2024;98765;-;false;0:45:10;b
"""


@pytest.fixture
def later(read):
    def later(content, *names, first=FIRST, **options):
        table = read(first, **({"missing": "unknown"} | options))
        rules = copy.deepcopy(table.attrs["rules"])
        kinds = {name: column_kind(table[name]) for name in names}
        file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
        rows = read_new_rows(file, rules, kinds)
        assert list(rows) == list(names) and rules == table.attrs["rules"]
        return rows.astype(object).where(rows.notna(), None).to_numpy().tolist()

    return later


def test_the_first_file_reads_as_it_did(read, tmp_path):
    table = read(FIRST, missing="unknown")
    kinds = {name: column_kind(table[name]) for name in table}
    again = read_new_rows(tmp_path / "table.csv", table.attrs["rules"], kinds)
    assert again.astype(object).equals(table.astype(object))


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("Body Mass", "1.250", 1250),
        ("Body Mass", "1,250", 1.25),
        ("Body Mass", "1.5", 1.5),
        ("Body Mass", "Unknown", None),
        ("seen", "01/02/2024", pd.Timestamp(2024, 2, 1)),
        ("seen", "15/02/24", pd.Timestamp(2024, 2, 15)),
        ("seen", "01/25/2024", pd.Timestamp(2024, 1, 25)),
        ("seen", "NA", None),
        ("town", "98765", "98765"),
        ("Ticket", "1.50", "1.50"),
        ("rh", "-", "-"),
        ("paid", "TRUE", True),
        ("took", "9:30", pd.Timedelta(minutes=570)),
        ("took", "NA", None),
    ],
)
def test_one_cell_is_enough(later, name, cell, value):
    assert later(f"{name}\n{cell}\n", name) == [[value]]
    assert later(f"z;{name}\nu;{cell}\n", name) == [[value]]


def test_names_match_in_any_order_case_and_spacing(later):
    assert later("New birds\n\nRH, bodymass \n+,2\n", "Body Mass", "rh") == [[2, "+"]]


@pytest.mark.parametrize("content", ["Body Mas;rh\n2;+\n", "Body Mas;z\n2;+\n"])
def test_a_missing_column_is_refused_by_name(later, content):
    with pytest.raises(ValueError, match="no column 'Body Mass'. Did you mean 'Body Mas'"):
        later(content, "Body Mass", "rh")


def test_other_columns_cause_no_refusal(later):
    tickets = ["330911", "363272", "240276", "315154", "A/4 48871"]
    content = "Ticket;z;z;rh\n" + "".join(f"{t};01/02/2024;2024-02-30;+\n" for t in tickets)
    assert later(content, "rh") == [["+"]] * 5


def test_columns_that_are_all_text_need_no_other_sign_of_a_header(later):
    assert later("rh,Ticket\nrh,Ticket\n", "Ticket", "rh") == [["Ticket", "rh"]]


def test_what_the_new_file_proves_comes_first(later, caplog):
    assert later("Body Mass;z\n1.250;0.5\n", "Body Mass") == [[1.25]]
    assert later("seen;z\n01/02/2024;01/25/2024\n", "seen") == [[pd.Timestamp(2024, 1, 2)]]
    assert "another decimal mark" in caplog.text and "another order" in caplog.text


def test_a_column_of_words_proves_nothing(later):
    assert later("Body Mass;TICKET\n1.250;0.5\n", "Body Mass") == [[1250]]


@pytest.mark.parametrize(
    "content",
    ["Body Mass,z\n1.250,u\n", "Body Mass;z;w\n1.250;0.5;0,5\n", "Body Mass\nheavy\n"],
)
def test_what_stays_unclear_is_refused(later, content):
    with pytest.raises(ValueError, match="Line 2, column 'Body Mass'"):
        later(content, "Body Mass")


def test_a_decimal_comma_is_not_split_into_a_row_name_and_a_value(later):
    with pytest.raises(ValueError, match="Line 2 has 2 cells"):
        later("x\n1,5\n", "x", first="x,y\n1,a\n")


def test_the_keywords_of_the_first_file_hold(later):
    first = "region:x:z\nEU:1:1\nNA:2:2\n"
    options = {"separator": ":", "text": "region", "missing": {"x": 0}}
    rows = later("X:Z:Region\n0:0:NA\n", "region", "x", "z", first=first, **options)
    assert rows == [["NA", None, 0]]


def test_the_encoding_of_the_first_file_is_expected(later):
    text = "город,x\nМосква,1\n"
    for content in (text.encode("cp1251"), text):
        rows = later(content, "город", first=text.encode("cp1251"), encoding="cp1251")
        assert rows == [["Москва"]]


def test_without_a_header_columns_go_by_position(later):
    options = {"first": "a,1,2,7\nb,3,4,7\n"}
    for content in ("?,5,6,7\n", ",5,6,7\n", "5,6\n", "column 3,column 2\n6,5\n"):
        assert later(content, "column 3", "column 2", **options) == [[6, 5]]
    with pytest.raises(ValueError, match="Line 1 has 3 cells.*4 columns"):
        later("5,6,7\n", "column 2", "column 3", **options)


def test_without_rules_the_kinds_still_hold():
    rows = read_new_rows(io.StringIO("0,1\n7,2.5\n"), None, {1: "number", 0: "category"})
    assert rows.to_dict("list") == {1: [2.5], 0: ["7"]}
    with pytest.raises(ValueError, match="Line 2.*day_first"):
        read_new_rows(io.StringIO("seen\n01/02/2024\n"), None, {"seen": "date"})
