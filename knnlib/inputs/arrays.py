"""Arrays and tables of numbers, from whatever form they come in."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib.inputs.limits import LARGEST, WHOLE_LIMIT
from knnlib.inputs.values import is_missing, is_number, plain

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

TOO_LARGE = "{}, too large to measure distances with (limit: 1e150),"
ROUNDED = "{}, which float64 would round (subtract a common offset first),"
NOT_A_NUMBER = "{!r} (each argument must be a string in a DataFrame, or a number)"


def as_numbers(values: Any, name: str, *, blanks: bool = False, advice: str = "") -> Floats:
    """`values` as a C-ordered float64 array, which may share the caller's memory.

    NaN passes only if `blanks` is true. Otherwise its refusal ends with the `advice`.
    """

    def refuse(
        cells: Any, problem: str, error: type[Exception] = ValueError, end: str = ""
    ) -> None:
        if np.any(cells):
            at = np.argwhere(np.atleast_1d(cells))[0].tolist()
            value = plain(np.atleast_1d(given)[tuple(at)])
            raise error(f"{name} has {problem.format(value)} at {_place(values, at)}.{end}")

    given = _as_array(values, name)
    if isinstance(values, list | tuple) and np.ma.MaskedArray in map(type, values):
        values = np.ma.stack(values)
    if isinstance(values, np.ma.MaskedArray):
        refuse(np.ma.getmaskarray(values), "a masked cell")
    if given.dtype.kind not in "biuf":
        given = np.asarray(values, dtype=object)
        absent = _each(is_missing, given)
        odd = ~_each(is_number, given) & ~absent
        is_text = _each(lambda cell: isinstance(cell, str), given)
        refuse(odd & is_text, "the text {!r}, where a number is needed,")
        refuse(odd, NOT_A_NUMBER, TypeError)
        given = np.where(absent, np.nan, given)
        with np.errstate(invalid="ignore"):  # Python's whole numbers can be too large to convert
            refuse((abs(given) > LARGEST) & (abs(given) != np.inf), TOO_LARGE)
    floats = np.asarray(given, dtype=np.float64, order="C")
    if floats.size == 0 or -WHOLE_LIMIT < floats.min() <= floats.max() < WHOLE_LIMIT:
        return floats  # ordinary data is spared the passes below. NaN fails every comparison.
    if not blanks:
        refuse(np.isnan(floats), "a missing value (NaN)", end=advice)
    refuse(np.isinf(floats), "an infinite value ({})")
    refuse(abs(floats) > LARGEST, TOO_LARGE)
    were_floats = isinstance(values, np.ndarray) and values.dtype.kind == "f"
    if not were_floats and (rounded := np.array(abs(floats) >= WHOLE_LIMIT)).any():
        given = np.asarray(values.astype(object) if is_frame(values) else values, dtype=object)
        rounded[rounded] = [plain(cell) != float(cell) for cell in given[rounded]]
        refuse(rounded, ROUNDED)
    return floats


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if hasattr(type(values), "toarray"):
        raise TypeError(f"{name} is a sparse matrix, which is not supported: pass its .toarray().")
    if is_frame(values) and all(dtype.kind in "biuf" for dtype in values.dtypes):
        return values.to_numpy(np.float64, na_value=np.nan)
    try:
        given = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} do not all have the same length.") from None
    if given.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, but {name} holds complex numbers.")
    if given.dtype.kind in "mM":
        raise TypeError(f"{name} holds dates or times: give an estimator a DataFrame of them.")
    return given


def _each(test: Callable[[Any], bool], cells: NDArray[Any]) -> NDArray[np.bool_]:
    return np.vectorize(test, otypes=[bool])(cells)


def _place(values: Any, at: list[int]) -> str:
    if len(at) == 1:
        return f"position {at[0]}"
    row, column = (values.index[at[0]], values.columns[at[1]]) if is_frame(values) else at[:2]
    return f"row {row}, column {column!r}"


def may_be_borrowed(values: Any) -> bool:
    """Whether `as_numbers` might return the caller's own memory."""
    return not isinstance(values, np.ndarray) or values.dtype == np.float64


def by_position(X: Any) -> Any:
    """Something that gives the rows of `X` by their positions, in the form that they have."""
    if hasattr(X, "iloc"):
        return X.iloc
    table = np.asanyarray(X)
    became_text = table.dtype.kind == "U" and table is not X  # as numbers beside words would
    return np.array(X, object) if became_text else table


def as_rows(values: Any, name: str, *, empty: bool = False, **options: Any) -> Floats:
    """`values` as a float64 table, one row for each point."""
    rows = as_numbers(values, name, **options)
    check_shape(rows.shape, name, empty=empty)
    return rows


def check_shape(shape: tuple[int, ...], name: str, *, empty: bool = False) -> None:
    """Refuse what is not a table with columns and, unless `empty` is true, rows."""
    if shape[:1] == (0,) and not empty:
        raise ValueError(f"{name} is empty: it has no rows.")
    if len(shape) != 2:
        raise ValueError(
            f"{name} must be a table with one row for each point, but its shape is {shape}. "
            "Reshape your data: one point is [[1, 2]], and one feature is [[1], [2]]."
        )
    if shape[1] == 0:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )


def as_comparable(queries: Any, examples: Any, names: tuple[str, str]) -> tuple[Floats, Floats]:
    """Two tables with the same features. Where both name their columns, they match by name."""
    if is_frame(queries) and is_frame(examples):
        queries = by_name(queries, list(examples.columns), names[0])
    second = as_rows(examples, names[1])
    first = as_rows(queries, names[0], empty=True)
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"{names[0]} has {first.shape[1]} features, but {names[1]} has {second.shape[1]}."
        )
    return first, second


def by_name(frame: Any, wanted: list[Any], name: str) -> Any:
    """The `wanted` columns of a DataFrame, in that order."""
    present = list(frame.columns)
    if absent := [column for column in wanted if column not in frame.columns]:
        raise ValueError(f"{name} lacks the columns {absent}. It has {present}.")
    if twice := set(frame.columns[frame.columns.duplicated()]) & set(wanted):
        raise ValueError(f"{name} has more than one column named {twice.pop()!r}.")
    return frame if present == wanted else frame[wanted]


def as_one_row(query: Any) -> Any:
    """One point, given flat or as a single row, as a table of one row."""
    if np.ndim(query) == 1 and hasattr(query, "to_frame"):
        return query.to_frame().T.infer_objects()
    if np.ndim(query) == 1:
        return query[None] if isinstance(query, np.ndarray) else [query]
    if np.ndim(query) != 2 or len(query) != 1:
        raise ValueError(f"query must be one point, but its shape is {np.shape(query)}.")
    return query


def is_frame(X: Any) -> bool:
    """True for a pandas DataFrame, without importing pandas."""
    return hasattr(X, "columns") and hasattr(X, "iloc")
