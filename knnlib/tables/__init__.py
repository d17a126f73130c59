"""A reader's file as a DataFrame: lines of cells, then a header, then typed columns."""

import logging
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from knnlib.inputs.options import check_option
from knnlib.tables.cells import Spelling, typed_columns
from knnlib.tables.layout import arrange, refuse_totals
from knnlib.tables.lines import read_lines

__all__ = ["read_table"]


def read_table(
    path: str | PathLike[str],
    *,
    header: bool | int | None = None,
    skip: int | Iterable[int] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: str | Iterable[str] = (),
    text: str | Iterable[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Any:
    """A CSV, TSV, whitespace-separated or xlsx file of up to 100 MB, as a DataFrame. Chapter 11.

    Where the file is ambiguous, a ValueError names the place and the keyword that settles it.
    Whatever was decided for you is logged, and kept in the table's `attrs["notes"]`.

    - `header`: the line of the column names (counting from 1), True for the first, or False.
    - `skip`: the numbers of lines to leave out, such as a row of totals.
    - `separator`: the character between cells. " " stands for any run of spaces and tabs.
    - `decimal`: "." or ",".
    - `day_first`: whether 01/02/2024 is the first of February.
    - `missing`: more spellings of a missing cell, such as "unknown" or "-999".
    - `text`: columns to keep as categories, just as they are written.
    - `encoding`: for text that is not UTF-8, UTF-16 or Windows-1252.
    - `sheet`: the name of a workbook's sheet. By default, the largest.

    >>> from knnlib import datasets
    >>> read_table(datasets.path("penguins-raw.csv")).shape
    (344, 17)
    """
    import pandas as pd

    check_option("decimal", decimal, (None, ".", ","))
    notes: list[str] = []
    lines, separator = read_lines(Path(path).expanduser(), separator, encoding, sheet, notes)
    for number in map(int, _several(skip or ())):
        lines.pop(number, None)
    spelling = Spelling(_several(missing), decimal, day_first, separator)
    columns, numbers = arrange(lines, header, spelling, notes)
    if skip is None:
        refuse_totals(columns, numbers)
    if unknown := [name for name in _several(text) if name not in columns]:
        raise ValueError(f"text names {unknown}, but the columns are {list(columns)}.")
    table = pd.DataFrame(typed_columns(columns, numbers, spelling, _several(text), notes))
    for note in notes:
        logging.getLogger("knnlib").warning(note)
    table.attrs["notes"] = notes
    return table


def _several(names: str | int | Iterable[str | int]) -> list[str]:
    return [str(name) for name in ([names] if isinstance(names, str | int) else names)]
