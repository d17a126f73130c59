"""New rows, in the first table's terms. Those that the model has no ground for are not let pass."""

import logging
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

import numpy as np

from knnlib.display import listed
from knnlib.inputs.arrays import Floats, as_one_row, by_name, is_frame
from knnlib.inputs.columns import Columns, column_kind
from knnlib.report.intake import Intake
from knnlib.report.screening import MANY_VALUES
from knnlib.tables import read_new_rows
from knnlib.tables.names import find_column

TAIL = 0.1  # a value is far out if it is beyond the training values by more than this share spans


def _kind_in_a_file(kind: str, dtype: Any) -> str:
    """Declared categories may be written as numbers or dates."""
    if dtype.name == "category" and dtype.categories.dtype.kind in "biufmM":
        return column_kind(dtype.categories)
    return kind


class NewRows(Columns):
    """The columns of a report's model. `rows` are the first table's features, as numbers."""

    def __init__(self, data: Intake, rows: Floats, family: Any) -> None:
        super().__init__(data.features)
        self.data, self.family = data, family
        low, lower, upper, high = np.nanquantile(rows, [0, TAIL, 1 - TAIL, 1], axis=0)
        self.low, self.high = low - (lower - low), high + (high - upper)

    def table(self, rows: Any) -> Any:
        """A DataFrame, from a file, a Series, or a dict of values or of columns."""
        import pandas as pd

        if isinstance(rows, str | PathLike) or hasattr(rows, "read"):
            in_a_file = map(_kind_in_a_file, self.kinds, self.data.features.dtypes)
            kinds = dict(zip(self.names, in_a_file, strict=True))
            return read_new_rows(rows, self.data.rules, kinds, self.data.names)
        if isinstance(rows, Mapping):
            return pd.DataFrame(rows if any(map(np.ndim, rows.values())) else [rows])
        if isinstance(rows, pd.Series):
            return as_one_row(rows)
        if not is_frame(rows):
            kind = type(rows).__name__
            raise TypeError(f"New rows must be a DataFrame, path, dict or Series, not {kind}.")
        return rows

    def frame(self, X: Any, name: str) -> Any:
        """The columns that the model uses, under the first table's names and spellings."""
        import pandas as pd

        table = X if is_frame(X) else super().frame(X, name)
        found = {old: find_column(list(table), old, self.data.names) for old in self.names}
        table = by_name(table, list(found.values()), "The table")
        spellings = self.data.spellings
        return pd.DataFrame({old: spellings[old].apply(table[new]) for old, new in found.items()})

    def numbers(self, X: Any, name: str, *, blanks: bool, empty: bool = False) -> Floats:
        table = self.frame(X, name)
        numbers = self._converted(table, "The new table", blanks, empty)
        for note in list(self._notes(table, numbers)):
            logging.getLogger("knnlib").warning(note)
        return numbers

    def _notes(self, table: Any, numbers: Floats) -> Iterator[str]:
        if np.isnan(numbers).any():
            yield f"Missing cells in the new rows: {np.isnan(numbers).sum():,}."
        for at, (name, column) in enumerate(table.items()):
            known, values = self.codes.get(at), numbers[:, at]
            if known is None:
                odd = (values < self.low[at]) | (values > self.high[at])
                problem = "far outside those in training"
            else:
                odd, problem = values == len(known), "not seen in training"
                is_closed = len(known) < MANY_VALUES and name != self.family
                if is_closed and 2 * odd.sum() > column.count():
                    raise ValueError(
                        f"Column {name!r} held {listed(map(repr, known))} in training, but the new "
                        f"rows have {listed(map(repr, column[odd].unique().tolist()))}. Spell them "
                        f"as before or, if they really are new, evaluate with ignore=[{name!r}]."
                    )
            if odd.any():
                yield (
                    f"Doubt the answers for {odd.sum():,} of {len(odd):,} rows "
                    f"({listed(table.index[odd])}): {name!r} has values {problem}, such as "
                    f"{listed(column[odd].iloc[:1])}."
                )
