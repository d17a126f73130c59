"""Which spellings in a column are one category."""

from typing import Any

from knnlib.inputs.columns import category_name, column_kind
from knnlib.tables.names import folded

RARE = 0.1  # a spelling with less than this share of the usual one's rows is a slip
SHORT = 2  # in codes of up to this many letters, such as CO and Co, case may be meant


class Spellings:
    """Spaces never matter. Nor does letter case, unless it is all that tells common codes apart."""

    def __init__(self, column: Any) -> None:
        self.usual: dict[str, Any] = {"": None}  # a cell of spaces is a blank
        self.merged: list[tuple[Any, Any]] = []
        self.is_text = column_kind(column) == "category"
        if not self.is_text:
            return
        counts = column.astype(object).value_counts(sort=False)
        keys = {folded(cell) for cell in counts.index} - {""}
        case_may_matter = len(keys) == 1 or all(len(key) <= SHORT for key in keys)
        commonest: dict[str, int] = {}
        for cell, count in counts.sort_values(ascending=False, kind="stable").items():
            tidy = (cell.strip() or None) if isinstance(cell, str) else cell
            self.usual.setdefault(folded(cell), tidy)
            if case_may_matter and count >= RARE * commonest.setdefault(folded(cell), count):
                self.usual.setdefault(_cased(cell), tidy)
            if self._usual(cell) not in (None, cell):
                self.merged.append((cell, self._usual(cell)))

    def apply(self, column: Any) -> Any:
        """The column in its usual spellings. Declared categories stay so, even if numbers."""
        import pandas as pd

        if not self.is_text:
            return column
        codes, cells = column.factorize()
        dtype = "category" if column.dtype.name == "category" else None
        usual = pd.Series([self._usual(cell) for cell in cells.tolist()], dtype=dtype).array
        return pd.Series(usual.take(codes, allow_fill=True), column.index, name=column.name)

    def _usual(self, cell: Any) -> Any:
        return self.usual.get(_cased(cell), self.usual.get(folded(cell), cell))


def _cased(cell: Any) -> str:
    """Without spaces, and marked by one so that it cannot be taken for a folded spelling."""
    return "".join(category_name(cell).split()) + " "
