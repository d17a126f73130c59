"""Files that invite a wrong reading in silence."""

import csv
import io
import json

import pandas as pd
import pytest

from knnlib import read_table
from knnlib.tables.lines import TOP_LINES

MANY = 2 * TOP_LINES


def test_a_header_may_end_with_a_separator_that_the_rows_lack(read):
    table = read("id,y,a,\n1,M,1.5\n2,B,2.5\n3,B,3.5\n")
    assert table.to_dict("list") == {"id": [1, 2, 3], "y": [*"MBB"], "a": [1.5, 2.5, 3.5]}


def test_a_header_that_is_wider_than_its_rows_is_no_title(read):
    with pytest.raises(ValueError, match="Line 2 has 2 cells, but line 1 has 3"):
        read("day;north;south\n1;35\n2;83\n")


def test_row_names_are_all_different_and_noted(read):
    assert "names the rows" in read("m,a\nNorth,Jan,7\nSouth,Feb,8\n").attrs["notes"][0]
    with pytest.raises(ValueError, match="Line 2 has 4 cells, but line 1 has 3"):
        read("town,month,a\nNorth,Jan,1.5,7\nNorth,Feb,2.5,8\n")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "item;price\n" + "a;5,5 €\n" * 30),
        ("gb18030", "城市,人口,天气\n北京,2154,晴天\n上海,2428,多云\n广州,1530,下雨\n"),
        ("big5", "城市,人口,天氣\n臺北,264,晴天\n高雄,277,多雲\n臺中,281,下雨\n"),
        ("cp932", "都市,人口,天気\n東京,1396,晴れ\n大阪,882,くもり\n札幌,197,ゆき\n"),
        ("cp949", "도시,인구,날씨\n서울,977,맑음\n부산,342,흐림\n대구,243,비\n"),
    ],
)
def test_an_encoding_that_is_not_unicode_is_read_and_named(read, encoding, text):
    table = read(text.encode(encoding))
    assert table.equals(read(text))
    assert encoding in table.attrs["notes"][0]


def test_plain_letters_need_no_note_and_another_alphabet_needs_its_keyword(read):
    assert read("age,sex\n" + "19,female\n18,male\n" * MANY).attrs["notes"] == []
    russian = "город,x\nМосква,1\n".encode("cp1251")
    assert "encoding=" in read(russian).attrs["notes"][0]
    assert read(russian, encoding="cp1251")["город"].tolist() == ["Москва"]


SALES = "shop,kind,units,income\na,u,3,1.5\nb,v,5,2.25\nc,u,4,3.5\nd,v,9,1\n"


@pytest.mark.parametrize(
    "footer",
    [
        "Summe,,21,8.25",
        ",,21,8.25",
        "合計,,21,8.25",
        "Suma,,21,2.06",
        "Source: survey,,,",
        "出典：調査,,,",
    ],
)
def test_a_footer_is_known_by_its_values(read, footer):
    with pytest.raises(ValueError, match=r"Line 6.*skip=\[6\]"):
        read(SALES + footer)
    assert read(SALES + footer, skip=6).equals(read(SALES))
    assert len(read(SALES + footer, skip=[])) == 5


def test_skipping_one_footer_does_not_hide_another(read):
    content = SALES + "Summe,,21,8.25\n\nSource: survey,,,\n"
    with pytest.raises(ValueError, match=r"skip=\[6, 8\]"):
        read(content)
    assert "skip=[6]" in read(content, skip=8).attrs["notes"][0]


@pytest.mark.parametrize(
    "content",
    [
        "x\n1\n2\n3\n",
        "x,y\n1,a\n" + "0,a\n" * MANY + "1,b\n",
        "n,x\n" + "a,1\n" * 9 + "San Marino,",
    ],
)
def test_ordinary_last_rows_are_kept(read, content):
    assert len(read(content)) == len(content.splitlines()) - 1


@pytest.mark.parametrize(
    ("cell", "utc"),
    [
        ("2024/01/05 9:00:00 AM GMT+2", "2024-01-05 07:00"),
        ("2024/01/05 12:30:00 AM GMT-5:30", "2024-01-05 06:00"),
        ("2024-01-05 10:00 CET", "2024-01-05 09:00"),
        ("2024-01-05 10:00 EST", "2024-01-05 15:00"),
        ("2024-01-05T09:00-10:00", "2024-01-05 19:00"),
        ("2024-01-05 09:00:00-10:00", "2024-01-05 19:00"),
        ("2024-01-05T09:00:00.123Z", "2024-01-05 09:00:00.123"),
        ("2024-01-05 09:00:00.123456789 +0100", "2024-01-05 08:00:00.123456"),
        ("Sept 5, 2024 12:15 pm", "2024-09-05 12:15"),
        ("5-Jan-24", "2024-01-05"),
        ("29.02.2024 23:59", "2024-02-29 23:59"),
    ],
)
def test_times_become_utc(read, cell, utc):
    assert read(f"x;y\n{cell};a\n")["x"].tolist() == [pd.Timestamp(utc)]


@pytest.mark.parametrize(
    "cell",
    ["24-01-05", "24/01/05", "2024-01-05 09:00-10:00", "2024-01-05 10:00 IST", "2024-01-05 25:00"],
)
def test_a_time_that_is_not_clear_is_refused(read, cell):
    with pytest.raises(ValueError, match=f"Line 2, column 'x': '{cell}'"):
        read(f"x;y\n{cell};a\n")


def test_one_column_of_dates_settles_another(read):
    table = read("start,end\n01/02/2024,25/02/2024\n")
    assert table["start"].tolist() == [pd.Timestamp(2024, 2, 1)]


def test_missing_may_name_its_columns(read):
    content = "Glucose,Outcome\n0,1\n85,0\n0.0,0\n"
    table = read(content, missing={"Glucose": ["0"]})
    assert table.fillna(-1).to_dict("list") == {"Glucose": [-1, 85, -1], "Outcome": [1, 0, 0]}
    assert "every column" in read(content, missing="0").attrs["notes"][0]
    with pytest.raises(ValueError, match="Did you mean 'Glucose'"):
        read(content, missing={"Glucos": 0})


@pytest.mark.parametrize("word", ["Missing", "null", "Nan", "NA"])
def test_a_word_that_is_read_as_a_blank_is_counted(read, word):
    content = f"alley,x\nPaved,1\n{word},2\n{word},NA\nGravel,4\n"
    (note,) = read(content).attrs["notes"]
    assert f"{word} is read as missing in 'alley' (2)" in note and "text=['alley']" in note
    assert read(content, text="alley")["alley"].tolist() == ["Paved", word, word, "Gravel"]


@pytest.mark.parametrize(
    "levels", [["0", "1", "2", "3+"], ["2", "3", "4", "5more"], ["2", "4", "more"]]
)
def test_a_scale_with_an_open_end_is_categories(read, levels):
    table = read("n,x\n" + "".join(f"{level},1\n" for level in levels) * 10)
    assert table["n"].dtype == "category" and table["n"].tolist() == levels * 10
    assert "kept as text" in table.attrs["notes"][0]


def test_a_very_long_cell_is_read(read):
    limit = csv.field_size_limit()
    assert read(f'x,y\n1,"{"a" * 140_000}"\n2,b\n')["y"].str.len().tolist() == [140_000, 1]
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("file", [io.StringIO("x,y\r\n1,é\r\n"), io.BytesIO("x,y\n1,é\n".encode())])
def test_an_open_file_is_read(file):
    assert read_table(file).to_dict("list") == {"x": [1], "y": ["é"]}
    assert not file.closed


def test_a_web_address_gets_a_plain_message():
    with pytest.raises(ValueError, match="https://example.invalid/a.csv is a web address"):
        read_table("https://example.invalid/a.csv")


def test_the_rules_are_plain_data(read):
    rules = read("a;b;c\n0,5;13/01/2024;u\n", missing={"a": -9}, text="c").attrs["rules"]
    assert json.loads(json.dumps(rules)) == rules
