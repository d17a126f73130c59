"""A DataFrame's mixed columns as numbers. Chapters 2 and 11.

Numbers stay as they are, booleans become 0 and 1, and dates and durations become days. Anything
else is a category, and becomes a code that the metric compares only as same (0) or different (1).
"""

from collections.abc import Hashable
from datetime import date, time
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, as_numbers, as_rows, by_name, check_shape, is_frame
from knnlib.inputs.values import is_number, plain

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
    rows = np.flatnonzero(column.notna())
    cells = column.iloc[rows].tolist()
    kinds = [
        "number" if is_number(cell) else "date" if isinstance(cell, date) else "category"
        for cell in cells
    ]
    usual = "number" if "number" in kinds else "date" if "date" in kinds else "category"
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
            X = self.frame(X, name)
            if set(self.kinds) != {"number"} or not all(t.kind in "biuf" for t in X.dtypes):
                cells = np.empty(X.shape)
                for at, (_, column) in enumerate(X.items()):
                    cells[:, at] = self._convert(at, column, name)
                X = X.__class__(cells, columns=X.columns, copy=False)
        try:
            return as_rows(X, name, blanks=blanks, empty=empty)
        except ValueError as error:
            hint = FILL_HINT if "(NaN)" in str(error) else ""
            raise ValueError(f"{error}{hint}") from None

    def _convert(self, at: int, column: Any, name: str) -> Any:
        import pandas as pd

        kind = self.kinds[at]
        if kind == "category":
            # Every category unseen in training gets the one code that no training row has.
            known = self.codes[at]
            positions, found = column.factorize()
            codes = [known.get(category_name(cell), len(known)) for cell in found.tolist()]
            if column.dtype.kind in "biuf":  # another file may deliver "02" or "2.0" as 2
                by_value = dict(zip(pd.to_numeric([*known], "coerce"), known.values(), strict=True))
                codes = [
                    by_value.get(c, n) if n == len(known) else n
                    for c, n in zip(found, codes, strict=True)
                ]
            return np.array([*codes, np.nan])[positions]
        if column.isna().all():
            return np.nan
        if column.dtype.kind in "mM" or kind != "number":
            if (now := column_kind(column)) != kind:
                raise ValueError(
                    f"Column {column.name!r} held a {kind} in training, but in {name} it holds "
                    f"a {now}, such as {plain(column.dropna().iloc[0])!r}."
                )
            if isinstance(first := column.dropna().iloc[0], time):
                column = column.map(time.isoformat, na_action="ignore")
            elif isinstance(first, pd.Period):
                column = column.map(pd.Period.to_timestamp, na_action="ignore")
            if kind == "date":
                column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
            return pd.to_timedelta(column) / pd.Timedelta(days=1)
        return as_numbers(column.to_frame(), name, blanks=True)[:, 0]
