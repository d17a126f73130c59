"""A DataFrame's mixed columns as numbers. Chapters 2 and 11.

Numbers stay as they are, booleans become 0 and 1, and dates and durations become microseconds,
which are whole and so subtract exactly. Anything else is a category, and becomes a code that the
metric compares only as same (0) or different (1).
"""

from collections.abc import Hashable
from datetime import date, time, timedelta
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, as_numbers, as_rows, by_name, check_shape, is_frame
from knnlib.inputs.values import is_number, plain

MICROSECONDS_IN_A_DAY = 86_400e6
FILL_HINT = " To fill missing cells from the training rows, give the estimator missing='fill'."
KINDS = {  # by pandas's name for what a column holds
    **dict.fromkeys(["integer", "floating", "boolean", "decimal", "complex", "empty"], "number"),
    **dict.fromkeys(["date", "datetime", "datetime64", "period"], "date"),
    **dict.fromkeys(["time", "timedelta", "timedelta64"], "duration"),
}


def column_kind(column: Any) -> str:
    """What a Series holds: a "number", "date", "duration" or "category"."""
    from pandas.api.types import infer_dtype

    holds = infer_dtype(column, skipna=True)
    if not holds.startswith("mixed-integer") and holds != "mixed":
        return KINDS.get(holds, "category")
    rows, cells = column.dropna().index, column.dropna().tolist()
    kinds = [_cell_kind(cell) for cell in cells]
    usual = next(kind for kind in ("number", "date", "duration", "category") if kind in kinds)
    for row, cell, kind in zip(rows, cells, kinds, strict=True):
        if not isinstance(cell, Hashable):
            raise TypeError(
                f"Column {column.name!r} has {cell!r} at row {row}: not a single value."
            )
        if kind != usual:
            raise ValueError(
                f"Column {column.name!r} holds {usual}s, but has {cell!r} at row {row}. Mend "
                "that cell, or make the whole column categories with .astype('category')."
            )
    return usual


def _cell_kind(cell: Any) -> str:
    if is_number(cell):
        return "number"
    if isinstance(cell, time | timedelta):
        return "duration"
    return "date" if isinstance(cell, date) else "category"


def category_name(cell: Any) -> str:
    """One name for 7, 7.0 and "7", which are how different files deliver the same category."""
    cell = plain(cell)
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


class Columns:
    """The columns of the training table: their names, their kinds and their categories."""

    def __init__(self, X: Any) -> None:
        self.names: list[Any] = []
        self.kinds: list[str] = []
        self.codes: dict[int, dict[str, int]] = {}
        if is_frame(X):
            check_shape(X.shape, "X")
            self.names = list(X.columns)
            for at, (_, column) in enumerate(by_name(X, self.names, "X").items()):
                self.kinds.append("number" if column.dtype.kind in "biuf" else column_kind(column))
                if self.kinds[-1] == "category":
                    names = dict.fromkeys(map(category_name, column.dropna().unique().tolist()))
                    self.codes[at] = {name: code for code, name in enumerate(names)}

    def check_metric(self, metric: str) -> None:
        if metric == "cosine" and self.codes:
            name = self.names[min(self.codes)]
            raise ValueError(f"metric='cosine' needs numbers, but column {name!r} has categories.")

    def units(self, width: int) -> Floats:
        """What counts as 1 in each column, when there is no scale."""
        is_time = [kind in ("date", "duration") for kind in self.kinds]
        return np.where(is_time, MICROSECONDS_IN_A_DAY, 1.0) if self.kinds else np.ones(width)

    def frame(self, X: Any, name: str) -> Any:
        """The training columns of `X`: by name from a DataFrame, otherwise by position."""
        import pandas as pd

        if not is_frame(X):
            cells = np.where(np.ma.getmask(X), np.nan, np.asarray(X, dtype=object))
            check_shape(cells.shape, name)
            if cells.shape[1] != len(self.names):
                raise ValueError(f"{name} has {cells.shape[1]} features, not {len(self.names)}.")
            return pd.DataFrame(cells, columns=pd.Index(self.names))
        return by_name(X, self.names, name)

    def numbers(self, X: Any, name: str, *, blanks: bool, empty: bool = False) -> Floats:
        """`X` as a float64 table, with NaN for missing cells if `blanks` allows them."""
        if self.names and (is_frame(X) or set(self.kinds) != {"number"}):
            return self._converted(self.frame(X, name), name, blanks, empty)
        return as_rows(X, name, empty=empty, blanks=blanks, advice=FILL_HINT)

    def _converted(self, table: Any, name: str, blanks: bool, empty: bool) -> Floats:
        if set(self.kinds) != {"number"} or any(dtype.kind not in "biuf" for dtype in table.dtypes):
            cells = np.empty(table.shape)
            for at, (_, column) in enumerate(table.items()):
                cells[:, at] = self._convert(at, column, name)
            table = table.__class__(cells, table.index, table.columns, copy=False)
        return as_rows(table, name, empty=empty, blanks=blanks, advice=FILL_HINT)

    def _convert(self, at: int, column: Any, name: str) -> Any:
        kind = self.kinds[at]
        if kind == "category":
            return category_codes(column, self.codes[at])
        if kind == "number" and column.dtype.kind in "bf":
            return column.to_numpy(np.float64, na_value=np.nan)
        if column.isna().all():
            return np.nan
        if kind == "number" and column.dtype.kind not in "mM":
            return as_numbers(column.to_frame(), name, blanks=True)[:, 0]
        if column_kind(column) != kind:
            raise ValueError(
                f"Column {column.name!r} held a {kind} in training, but in {name} it holds "
                f"a {column_kind(column)}, such as {plain(column.dropna().iloc[0])!r}."
            )
        return _microseconds(column, kind)


def category_codes(column: Any, known: dict[str, int]) -> Floats:
    """Each cell's code. All categories unseen in training get the one that no training row has."""
    import pandas as pd

    unseen = len(known)
    positions, cells = column.factorize()
    by_value = {}
    if column.dtype.kind in "biuf":  # another file may deliver "02" or "2.0" as 2
        by_value = dict(zip(pd.to_numeric([*known], "coerce"), known.values(), strict=True))
    codes = [known.get(category_name(c), by_value.get(c, unseen)) for c in cells.tolist()]
    return np.array([*codes, np.nan])[positions]  # a blank has the position -1


def _microseconds(column: Any, kind: str) -> Any:
    import pandas as pd

    if kind == "duration" and column.dtype.kind != "m":
        column = column.map(lambda cell: str(cell) if isinstance(cell, time) else cell)
    elif isinstance(column.dropna().iloc[0], pd.Period):
        column = column.map(pd.Period.to_timestamp, na_action="ignore")
    if kind == "date":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    # Whole and fraction go apart, since a count of nanoseconds is too long for float64.
    microsecond = np.timedelta64(1, "us")
    whole, fraction = divmod(pd.TimedeltaIndex(pd.to_timedelta(column)), microsecond)
    return whole + fraction / microsecond
