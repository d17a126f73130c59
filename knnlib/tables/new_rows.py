"""A later file, read as the first one was."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Any

from knnlib.tables.layout import below_title
from knnlib.tables.lines import File, Rules, Source
from knnlib.tables.names import find_column, folded, most_names
from knnlib.tables.rows import Rows
from knnlib.tables.table import read_columns, with_notes

USUAL_MARK = {",": ".", ";": ","}  # by separator


def read_new_rows(
    source: Source,
    rules: dict[str, Any] | None,
    kinds: Mapping[Any, str],
    old: Collection[Any] = (),
) -> Any:
    """Just the columns in `kinds`, each as a "number", "date", "duration" or "category".

    Where the file is ambiguous, it goes by `rules`: the first table's `attrs["rules"]`, if any.
    That table had the `old` columns, none of which is taken for a misspelling of another.
    """
    first = Rules(**deepcopy(rules or {}))
    separator, needed = first.separator, {str(name): kinds[name] for name in kinds}
    file = File(source, first, names=map(folded, needed))
    if first.marks and file.separator != separator and file.separator in USUAL_MARK:
        first.marks = sorted({*first.marks, USUAL_MARK[file.separator]})  # it casts a doubt
    rows = _rows(file, list(needed))
    spellings = {find_column(rows.names, name, old): name for name in needed}
    if len(spellings) < len(needed):
        raise ValueError(f"The file needs a column for each of {list(needed)}.")
    categories = {folded(name): name for name in first.categories if name not in needed}
    rows.names = [spellings.get(own) or categories.get(folded(own), own) for own in rows.names]
    try:
        table = read_columns(rows, needed)
    except ValueError as error:
        raise ValueError(f"{error}\nTo pass a keyword, read the file with read_table.") from None
    for key, what in (("marks", "decimal mark"), ("day_first", "order of day and month")):
        if rules and rules[key] and not set(rules[key]) & set(getattr(first, key)):
            note = f"This file shows another {what} than the first did, and is read by it."
            file.notes.append(note)
    return with_notes(table[list(needed)].set_axis(list(kinds), axis=1), file.notes)


def _rows(file: File, names: list[str]) -> Rows:
    """The header is the line with most of the names. With none, the columns go by position."""
    found, number = most_names(file.top, set(map(folded, names)))
    if found:
        return Rows(file, number, True)
    unnamed_columns = file.rules.unnamed_columns
    if not unnamed_columns:
        find_column(file.top[below_title(file.top)[0]], names[0])  # which refuses
    rows = Rows(file, min(file.top), False)
    if len(rows.names) == len(names):
        rows.names = sorted(names, key=lambda name: (len(name), name))  # column 9, column 10
    elif len(rows.names) != unnamed_columns:
        raise ValueError(
            f"Line {rows.start} has {len(rows.names)} cells, and no header names them. Give the "
            f"first file's {unnamed_columns} columns, or just these: {names}."
        )
    return rows
