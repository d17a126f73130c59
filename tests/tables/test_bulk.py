"""Leaving the bulk of a file to pandas changes no value and no line number."""

import io
import subprocess
import sys
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnlib import read_table
from knnlib.tables.column import SAMPLE
from knnlib.tables.lines import TOP_LINES
from knnlib.tables.rows import Rows

MANY = TOP_LINES + 20
CELLS = ["1", "-2", "+3", "0", "007", "01.5", "1.5", "1,5", "1.250", "1,250", "1.", ".5", "1e-05"]
CELLS += ["", "NA", "Na", "nan", "-nan", "inf", "1e999", "1e 5", "1_0", "0x1F", "True", "$4", " 7 "]
CELLS += ["1234567890123456", "99999999999999999999", "-999", "-999.0", "a", "1 000", "- 1", "1d2"]


def outcome(content, **options):
    try:
        table = read_table(io.StringIO(content), header=True, skip=[], **options)
    except ValueError as error:
        return str(error)
    return table.to_csv(), table.dtypes.astype(str).tolist(), table.attrs["notes"]


ROWS = st.lists(st.sampled_from(CELLS), min_size=2, max_size=2)


@given(ROWS, ROWS, st.sampled_from(",;\t"), st.sampled_from([None, ".", ","]))
def test_pandas_converts_only_what_our_own_rules_read_alike(usual, late, separator, decimal):
    rows = [["x", "y"], *[usual] * MANY, late]
    content = pd.DataFrame(rows).to_csv(sep=separator, header=False, index=False)
    options = {"separator": separator, "decimal": decimal, "missing": "-999"}
    with mock.patch.object(Rows, "numbers", return_value={}):
        expected = outcome(content, **options)
    assert outcome(content, **options) == expected


@given(st.text('a1,,"\n\n ', max_size=16))
def test_pandas_splits_only_what_the_csv_module_splits_alike(tail):
    content = "x,y\n" + "a,b\n" * MANY + tail
    with mock.patch.object(Rows, "_is_regular", return_value=False):
        expected = outcome(content)
    assert outcome(content) == expected


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (" ", ".")])
def test_numbers_are_exactly_those_of_float(read, separator, mark):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(2000, 2)) * 10.0 ** rng.integers(-30, 12, (2000, 2)))
    content = table.to_csv(sep=separator, decimal=mark, index=False, header=["x", "y"])
    assert (read(content).to_numpy() == table.to_numpy()).all()


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("oops,b", ", column 'x'"),
        ("1", " has 1 cells"),
        ("1,b,c\n2", " has 3"),
        ('1,"b', ' has a "'),
    ],
)
@pytest.mark.parametrize("gap", ["", "\n,\n"])
def test_a_late_fault_names_its_true_line(read, row, problem, gap):
    above = 'Title\nx,y\n1,"two\nlines"\n' + "1,a\n" * MANY + gap
    with pytest.raises(ValueError, match=f"Line {len(above.splitlines()) + 1}{problem}"):
        read(f"{above}{row}\n1,a\n")


def test_a_late_cell_may_change_how_its_column_is_read(read):
    assert read("zip,x\n" + "12345,1\n" * MANY + "01234,1\n")["zip"].iloc[-1] == "01234"
    assert read("a\tb\n" + "1.250\t1\n" * MANY + "1.250\t0,5\n")["a"].iloc[0] == 1250


def test_a_column_that_hardly_repeats_goes_by_the_same_rules(read):
    days = pd.date_range("1990-01-01", periods=SAMPLE + 1).strftime("%Y-%m-%d").tolist()
    content = "day\n" + "\n".join(days + ["soon"] * SAMPLE)
    with pytest.raises(ValueError, match=f"Line {SAMPLE + 3}, column 'day': 'soon'"):
        read(content)
    assert read(content, missing="soon")["day"].dropna().astype(str).tolist() == days


def test_no_reader_is_loaded_until_it_is_needed():
    code = "import sys, knnlib; assert not {'pandas', 'chardet', 'openpyxl'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_long_column_of_free_text_is_tidied_as_a_short_one_is(read):
    words = [f"{number:b} bottles".replace("1", "x") for number in range(12_000)]
    cells = [*words, " two  spaces", "e\u0301", "?"]
    table = read("n,remark\n" + "".join(f"{at},{cell}\n" for at, cell in enumerate(cells)))
    assert table["remark"].fillna("blank").tolist() == [*words, "two spaces", "é", "blank"]
