"""What `evaluate` takes from a table, what it leaves out, and why."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

from knnlib.inputs.arrays import by_name
from knnlib.inputs.columns import category_name, column_kind
from knnlib.inputs.labels import is_quantity
from knnlib.tables.cells import is_spoilt, looks_like_date, looks_numeric

IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(uu)?id$|^id[\W_]|^(index|row|unnamed.*)$)|[a-z]I[Dd]$")
SERIAL_NAME = re.compile(r"(id|number|\bno\.?|_no|code|key|#)$", re.IGNORECASE)


def folded(text: Any) -> str:
    """Text without the differences that nobody means: letter case, spaces, forms of a letter."""
    return "".join(unicodedata.normalize("NFKC", category_name(text)).casefold().split())


def find_column(table: Any, name: Any) -> Any:
    """The table's own spelling of a column's name."""
    names = list(table.columns)
    if name in names:
        return name
    if len(alike := [other for other in names if folded(other) == folded(name)]) == 1:
        return alike[0]
    spelling = {folded(other): other for other in names}
    guesses = difflib.get_close_matches(folded(name), spelling, 1)
    guesses += [other for other in spelling if folded(name) in other]
    hint = f"Did you mean {spelling[guesses[0]]!r}? " if guesses else ""
    raise ValueError(f"The table has no column {name!r}. {hint}Its columns are {names[:40]}.")


class Tidier:
    """Gives each category of a column the spelling that it most often had in the first table."""

    def __init__(self) -> None:
        self.spellings: dict[Any, dict[str, Any]] = {}
        self.merged: dict[Any, list[tuple[Any, Any]]] = {}

    def learn(self, column: Any) -> Any:
        if column_kind(column) == "category":
            usual: dict[str, Any] = {"": None}
            counts = column.astype(object).value_counts(sort=False)
            for cell in counts.sort_values(ascending=False, kind="stable").index:
                name = usual.setdefault(
                    folded(cell), cell.strip() if isinstance(cell, str) else cell
                )
                if name is not None and name != cell:
                    self.merged.setdefault(column.name, []).append((cell, name))
            self.spellings[column.name] = usual
        return self.apply(column.name, column)

    def apply(self, name: Any, column: Any) -> Any:
        if (usual := self.spellings.get(name)) is None:
            return column
        cells = column.astype(object)
        return cells.map({cell: usual.get(folded(cell), cell) for cell in cells.dropna().unique()})

    def prepare(self, table: Any, names: Iterable[Any]) -> Any:
        """These columns of a later table, under the first table's names and spellings."""
        import pandas as pd

        found = {name: find_column(table, name) for name in names}
        table = by_name(table, list(found.values()), "The table")
        return pd.DataFrame({name: self.apply(name, table[own]) for name, own in found.items()})


def refuse_spoilt_numbers(column: Any) -> None:
    """pandas reads a whole column as text if one cell is not a number."""
    import pandas as pd

    if column_kind(column) == "category" and column.dtype.name != "category":
        counts = column.value_counts()
        odd = counts[pd.to_numeric(counts.index.astype(str), errors="coerce").isna()]
        if len(odd) and is_spoilt(odd.tolist(), counts.sum()):
            row = column.index[column.isin(odd.index[:1])][0]
            raise ValueError(
                f"Column {column.name!r} holds numbers, but has {odd.index[0]!r} at row {row}. "
                "Mend that cell, load the file with read_table, or use .astype('category')."
            )


def reason_to_leave_out(column: Any) -> str | None:
    """Why this column would only mislead the distance, if it would."""
    known = column.dropna()
    distinct = known.nunique()
    if 2 * len(known) < len(column):
        return f"mostly empty ({len(column) - len(known)} of {len(column)} cells)"
    if distinct == 1:
        return "constant"
    kind = column_kind(column)
    many = distinct > min(20, 0.9 * len(known))
    if kind == "category":
        named = IDENTIFIER_NAME.search(str(column.name))
        if many and distinct > len(known) * (0.25 if named else 0.5):
            if not named and is_values_as_text(known):
                return "numbers or dates stored as text (convert them, or load with read_table)"
            return f"an identifier or free text ({distinct} different values)"
    elif kind == "number" and many and (known.astype(float) % 1 == 0).all():
        values = known.to_numpy(float)
        steps, years = np.diff(values), values.min() >= 1800 and values.max() <= 2100
        counts = np.mean(steps == 1) > 0.8 or (steps.min() > 0 and steps.mean() < 10)
        shuffled_count = distinct == len(values) == np.ptp(values) + 1 and values.min() in (0, 1)
        if (counts and not years) or shuffled_count:
            return "a saved row index (it counts the rows)"
        serial = distinct == len(values) and SERIAL_NAME.search(str(column.name))
        if serial or IDENTIFIER_NAME.search(str(column.name)):
            return f"an identifier ({distinct} different values)"
    return None


def is_values_as_text(column: Any) -> bool:
    cells = column.iloc[:200].tolist()
    return column.dtype.name != "category" and all(
        isinstance(cell, str) and (looks_numeric(cell) or looks_like_date(cell)) for cell in cells
    )


def suggests_regression(labels: Any) -> bool:
    """Numbers are classes if there are two, or if they are a few whole ones that repeat."""
    if column_kind(labels) != "number":
        return False
    distinct = labels.nunique()
    return distinct > 2 and (is_quantity(labels.to_numpy()) or (labels.astype(float) % 1).any())
