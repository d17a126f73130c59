"""Files as people save them give the clean file's table, or a message that names the cause."""

import datetime

import openpyxl
import pandas as pd
import pytest

from knnlib import datasets, read_table
from knnlib.tables import lines

CLEAN = """\
town,people,rain,seen,coast
São João,12500,0.5,2024-01-15,True
Orléans,980,,2024-02-03,False
Köln,1234567,-2.75,2023-12-01,False
"""
EXPECTED = pd.DataFrame(
    {
        "town": ["São João", "Orléans", "Köln"],
        "people": [12500, 980, 1234567],
        "rain": [0.5, None, -2.75],
        "seen": pd.to_datetime(["2024-01-15", "2024-02-03", "2023-12-01"]).as_unit("us"),
        "coast": [True, False, False],
    }
)


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def dates(*spellings):
    return changed(CLEAN, *zip(["2024-01-15", "2024-02-03", "2023-12-01"], spellings, strict=True))


EUROPEAN = changed(CLEAN, (",", ";"), (".", ","))
VARIANTS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "bars": CLEAN.replace(",", "|"),
    "whitespace": changed(CLEAN, (",,", ",NA,"), (",", "   "), ("São João", '"São João"')),
    "decimal commas": EUROPEAN,
    "thousands by points": changed(EUROPEAN, ("12500", "12.500"), ("1234567", "1.234.567")),
    "thousands by commas": changed(CLEAN, ("12500", '"12,500"'), ("1234567", '"1,234,567"')),
    "thousands by spaces": changed(EUROPEAN, ("12500", "12\u202f500"), ("1234567", "1 234 567")),
    "spaces around cells": changed(CLEAN, (",", " , "), ("Köln", ' "Köln"')),
    "typographic minus": changed(CLEAN, ("-2", "−2")),
    "separate accents": changed(CLEAN, ("é", "e\u0301")),
    "title": "Survey of towns, 2024\n\n" + CLEAN,
    "padded title": "Survey,,,,\nRows,3,,,\n,,,,\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "booleans in capitals": changed(CLEAN, ("True", "TRUE"), ("False", "false")),
    "day first": dates("15/01/2024", "03/02/2024", "01/12/2023"),
    "month first": dates("1/15/24", "2/3/24", "12/1/23"),
    "dotted dates": dates("15.01.2024", "03.02.2024", "01.12.2023"),
    "mixed dates": dates("15/01/2024", "2024-02-03", "1 Dec 2023"),
    **{gap: changed(CLEAN, (",,", f",{gap},")) for gap in ("NA", "n/a", "?", "NULL", "-", "None")},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_gives_the_clean_table(read, name):
    pd.testing.assert_frame_equal(read(VARIANTS[name]), EXPECTED)


def test_agrees_with_pandas_on_the_raw_penguins():
    path = datasets.path("penguins-raw.csv")
    expected = pd.read_csv(path, parse_dates=["Date Egg"])
    pd.testing.assert_frame_equal(read_table(path), expected, check_dtype=False)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("1,2,a\n3,4,b\n", [[1, 2, "a"], [3, 4, "b"]]),
        ("1,5;2,5\n3,5;4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("1,5 2,5\n3,5 4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("My title\n1\t2\n3\t4\n", [[1, 2], [3, 4]]),
        ("?,?,?,a\n1,2,3,b\n", [[0, 0, 0, "a"], [1, 2, 3, "b"]]),
        (
            "r,,y\nb,,n\nr,big,y\nb,big,n\n",
            [["r", 0, "y"], ["b", 0, "n"], ["r", "big", "y"], ["b", "big", "n"]],
        ),
        ("a,x\na,y\nb,x\n", [["a", "x"], ["a", "y"], ["b", "x"]]),
    ],
)
def test_a_file_without_a_header_loses_no_row(read, content, rows):
    table = read(content)
    assert table.astype(object).fillna(0).to_numpy().tolist() == rows
    assert table.columns[0] == "column 1"


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("x\n1\n2\n", {"x": [1, 2]}),
        (",x\n0,5\n1,6\n", {"unnamed 1": [0, 1], "x": [5, 6]}),
        ('"x" "y"\n"r1" 5 a\n"r2" 6 b\n', {"unnamed 1": ["r1", "r2"], "x": [5, 6], "y": [*"ab"]}),
        (",c\n0,u\n1,v\n", {"unnamed 1": [0, 1], "c": [*"uv"]}),
        (",c,d\np,u,u\nq,v,u\n", {"unnamed 1": [*"pq"], "c": [*"uv"], "d": [*"uu"]}),
        ("Results of the trial 2024\nx y z\n1 2 3\n", {"x": [1], "y": [2], "z": [3]}),
        ("ion,x\nK,1\nNa,2\n", {"ion": ["K", "Na"], "x": [1, 2]}),
        ("zip,x\n01234,1\n98765,2\n", {"zip": ["01234", "98765"], "x": [1, 2]}),
        ("id,x\n9007199254740993,1\n", {"id": ["9007199254740993"], "x": [1]}),
        ("pain,rh\nNone,+\nMild,-\n", {"pain": ["None", "Mild"], "rh": ["+", "-"]}),
        ("cost,share\n$5,10%\n$7.50,2%\n", {"cost": [5, 7.5], "share": [10, 2]}),
        ("a;b\n1.250;0,5\n", {"a": [1250], "b": [0.5]}),
        ("a,b\n1,−2\n3,4\n", {"a": [1, 3], "b": [-2, 4]}),
        ("a,b\n12 High St,y\n3 Low St,n\n", {"a": ["12 High St", "3 Low St"], "b": ["y", "n"]}),
    ],
)
def test_columns_keep_their_meaning(read, content, columns):
    assert read(content).to_dict("list") == columns


SPOILT = "x,y\n1,a\n\nabout 2,b\n3,c\n"


@pytest.mark.parametrize(
    ("content", "message", "keyword", "first_column"),
    [
        (SPOILT, "Line 4, column 'x': 'about 2'", {"missing": "about 2"}, [1, -1, 3]),
        (SPOILT, r"text=\['x'\]", {"text": ["x"]}, ["1", "about 2", "3"]),
        ("x;y\n1.250;a\n", "Line 2, column 'x'.*decimal=", {"decimal": ","}, [1250]),
        ("x\ty\n1,250\ta\n", "Line 2, column 'x'.*decimal=", {"decimal": ","}, [1.25]),
        ("x,y\n1/2/2024,a\n", "Line 2.*day_first", {"day_first": True}, [pd.Timestamp(2024, 2, 1)]),
        ("x,y\n1,a\n2,b,c\n3,d\n", "Line 3 has 3 cells", {"skip": [3]}, [1, 3]),
        ("x,y\n1,a\n2\n3,d\n", r"skip=\[3\]", {"skip": [3]}, [1, 3]),
        ("n,x\na,1\nb,2\nTotal,3\n", "Line 4 starts with 'Total'", {"skip": [4]}, ["a", "b"]),
        ("n,x\nTotal Recall,1\n", r"skip=\[\]", {"skip": []}, ["Total Recall"]),
        ("n,1990,2000\n" + "a,5,7\n" * 5, "Line 1 counts 1990", {"header": 1}, ["a"] * 5),
        ("1,abc\n2,3\n4,5\n", "header=", {"header": False, "missing": "abc"}, [1, 2, 4]),
        ('w,o\n1.250,"1,2"\n', "column 'w'.*decimal=", {"text": "o"}, [1.25]),
        ("x,y\n-999.0,a\n?x,b\n1,c\n", "'.x'", {"missing": ["-999", "?x"]}, [-1, -1, 1]),
        ("0,1,y\n" + "5,7,a\n" * 5, "Line 1 counts 0, 1", {"header": True}, [5] * 5),
        ("x,y\n1,2\n".encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}, [1]),
    ],
)
def test_what_is_unclear_is_refused_and_a_keyword_settles_it(
    read, content, message, keyword, first_column
):
    with pytest.raises(ValueError, match=message):
        read(content)
    column = read(content, **keyword).iloc[:, 0].astype(object)
    assert column.where(column.notna(), -1).tolist() == first_column


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x,x\n1,2\n", "two columns 'x'"),
        ('x,y\n1,"open\n2,b\n3,c\n', 'Line 2 has a "'),
        ("x,y\n2024-02-30,a\n2024-02-01,b\n", "Line 2, column 'x'.*not a date"),
        ("x,y\n13/1/2024,a\n1/13/2024,b\n", "Line 3, column 'x'.*not a date"),
        ("x,y\n5%,a\n0.1,b\n", "Line 3, column 'x'"),
    ],
)
def test_a_broken_file_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_what_was_decided_for_the_reader_is_said(read, caplog):
    notes = read(VARIANTS["title"].encode("cp1252")).attrs["notes"]
    assert "cp1252" in notes[0] and "lines 1 to 2" in notes[1]
    assert caplog.messages == notes
    assert "NA is read as missing" in read("region,x\nEU,1\nNA,2\n").attrs["notes"][0]
    assert "two-digit years" in read(VARIANTS["month first"]).attrs["notes"][0]
    assert read(CLEAN).attrs["notes"] == []


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About these data"])
    sheet = workbook.create_sheet("Data")
    for row in (["Survey"], [], EXPECTED.columns, *EXPECTED.astype(object).to_numpy()):
        sheet.append([None, *(None if pd.isna(cell) else cell for cell in row)])
    sheet["E4"], sheet["C5"] = datetime.date(2024, 1, 15), " 980 "
    workbook.save(path := tmp_path / "Survey.XLSX")
    pd.testing.assert_frame_equal(read_table(path), EXPECTED)
    with pytest.raises(ValueError, match="no sheet 'data'.*'Data'"):
        read_table(path, sheet="data")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(path := tmp_path / "big.csv", "wb") as file:
        file.truncate(lines.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 100,000,000 bytes"):
        read_table(path)
