"""New rows, in the first table's terms. Those that the model has no ground for are not let pass."""

import logging
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

import numpy as np

from knnlib.display import listed
from knnlib.inputs.arrays import as_one_row, by_name, is_frame
from knnlib.inputs.columns import Columns
from knnlib.report.intake import Intake
from knnlib.report.screening import MANY_VALUES
from knnlib.tables import read_new_rows
from knnlib.tables.names import find_column

TAIL = 0.1  # a value is far out if it is beyond the training values by more than this share spans


class NewRows:
    def __init__(self, data: Intake, family: Any) -> None:
        self.data, self.family, self.columns = data, family, Columns(data.features)
        rows = self.columns.numbers(data.features, "X", blanks=True)
        low, lower, upper, high = np.nanquantile(rows, [0, TAIL, 1 - TAIL, 1], axis=0)
        self.low, self.high = low - (lower - low), high + (high - upper)

    def table(self, rows: Any) -> Any:
        """A DataFrame, from a file, a Series, or a dict of values or of columns."""
        import pandas as pd

        if isinstance(rows, str | PathLike) or hasattr(rows, "read"):
            kinds = dict(zip(self.columns.names, self.columns.kinds, strict=True))
            return read_new_rows(rows, self.data.rules, kinds)
        if isinstance(rows, Mapping):
            return pd.DataFrame(rows if any(map(np.ndim, rows.values())) else [rows])
        if isinstance(rows, pd.Series):
            return as_one_row(rows)
        if not is_frame(rows):
            kind = type(rows).__name__
            raise TypeError(f"New rows must be a DataFrame, path, dict or Series, not {kind}.")
        return rows

    def __call__(self, rows: Any) -> Any:
        """The columns that the model uses, under the first table's names and spellings."""
        import pandas as pd

        table = rows if is_frame(rows) else self.columns.frame(rows, "The query table X")
        found = {name: find_column(list(table), name) for name in self.columns.names}
        table = by_name(table, list(found.values()), "The table")
        spellings = self.data.spellings
        table = pd.DataFrame({name: spellings[name].apply(table[found[name]]) for name in found})
        for note in list(self._notes(table)):
            logging.getLogger("knnlib").warning(note)
        return table

    def _notes(self, table: Any) -> Iterator[str]:
        numbers = self.columns.numbers(table, "The new table", blanks=True, empty=True)
        if np.isnan(numbers).any():
            yield f"Missing cells in the new rows: {np.isnan(numbers).sum():,}."
        for at, (name, column) in enumerate(table.items()):
            known, values = self.columns.codes.get(at), numbers[:, at]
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
