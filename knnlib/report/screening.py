"""Which columns would mislead a model, judged by their values."""

from typing import Any

import numpy as np

from knnlib.inputs.columns import column_kind
from knnlib.inputs.limits import WHOLE_LIMIT
from knnlib.tables.cells import YEARS, is_spoilt, looks_like_date, looks_numeric

MANY_VALUES = 10  # a column with fewer is taken to hold all the values that there will ever be
FEWEST_NAMES = 20  # a column with fewer different values is no identifier in a long table
STEADY = 0.8  # the share of a counter's steps that are equal, if it has holes or starts again
STRAIGHT = 0.99  # how a counter with uneven steps correlates with the row number
DENSE = 0.25  # a shuffled counter takes this share of the values between its ends, or more
DIFFERENT = 0.95  # and it hardly ever repeats a value
GIVEAWAY = 0.1  # a column that alone makes this share of the errors of a guess is suspect
ALIKE = 0.9  # labels with an `unlikeness` above this are as good as unrelated
SAMPLE = 200  # enough cells to tell what a column of text is made of


def reason_to_leave_out(column: Any, labels: Any, scores: Any) -> str | None:
    """Why this column would only mislead, if it would."""
    known = column.dropna()
    distinct = known.nunique()
    if 2 * len(known) < len(column):
        return f"mostly empty ({len(column) - len(known)} of {len(column)} cells)"
    if distinct == 1:
        return "constant"
    if distinct > min(FEWEST_NAMES, STEADY * len(known)):
        if column_kind(column) == "category" and 2 * distinct > len(known):
            if is_values_as_text(known):
                return "numbers or dates stored as text (convert them, or load with read_table)"
            return f"an identifier or free text ({distinct} different values)"
        may_count = holds_whole_numbers(known) and not holds_years(known)
        if may_count and _counts_rows(known.to_numpy(float), scores[column.notna()]):
            return "a saved row index (it counts the rows)"
    if _is_target(known, labels[column.notna()], regress=scores.dtype.kind == "f"):
        return "the target under another name, which a new row will not have"
    return None


def _counts_rows(values: Any, scores: Any) -> bool:
    different, steps = np.unique(values), np.diff(values)
    if len(different) < DENSE * len(values):
        return False
    step = np.gcd.reduce(np.diff(different).astype(np.int64))
    is_steady = max(np.mean(steps == step), np.mean(steps == -step)) > STEADY
    is_straight = abs(np.corrcoef(values, np.arange(len(values)))[0, 1]) > STRAIGHT
    share_taken = len(different) * step / (np.ptp(different) + step)
    is_dense = share_taken >= max(DENSE, MANY_VALUES / len(values))  # chance would make repeats
    hardly_repeats = len(different) > DIFFERENT * len(values)
    if not is_steady and not (hardly_repeats and (is_straight or is_dense)):
        return False
    if step == 1 and (is_steady or is_dense):
        return True
    # It may yet be a dose. Labels follow a dose loosely, and a counter perfectly or not at all.
    perfectly = 2 * unlikeness(scores, scores)
    return not perfectly < unlikeness(scores, values) < chance_unlikeness(len(values))


def _is_target(column: Any, labels: Any, regress: bool) -> bool:
    """Whether it divides the rows into the same classes, or ranks them in the same order."""
    if not regress:
        return labels.nunique() > 1 and (column.factorize()[0] == labels.factorize()[0]).all()
    if column_kind(column) != "number":
        return False
    return any(column.rank(ascending=up).eq(labels.rank()).all() for up in (True, False))


def gives_away(column: Any, scores: Any) -> bool:
    """Whether rows that are next to each other in this column nearly always have like labels."""
    return unlikeness(scores, ordered_codes(column)) < GIVEAWAY


def ordered_codes(column: Any) -> Any:
    """A code for each value, in the values' order if they have one. A blank is -1."""
    return column.factorize(sort=column_kind(column) != "category")[0]


def unlikeness(scores: Any, keys: Any, lag: int = 1, same_key: bool | None = None) -> float:
    """How much labels differ `lag` rows apart in the order of `keys`, where 1 is as if at random.

    `scores` are the codes of classes, or the ranks (as floats) of numbers. `same_key` counts only
    the pairs whose keys are equal, or only those whose keys are not.
    """
    at_random = np.random.default_rng(0).permutation(len(scores))
    order = at_random[np.argsort(keys[at_random], kind="stable")]
    gaps = abs(scores[order[lag:]] - scores[order[:-lag]])
    if same_key is not None:
        gaps = gaps[(keys[order[lag:]] == keys[order[:-lag]]) == same_key]
    if scores.dtype.kind == "f":
        return float(gaps.mean() / (len(scores) / 3))  # a third is the mean gap between two ranks
    return float((gaps > 0).mean() / (1 - np.sum((np.bincount(scores) / len(scores)) ** 2) or 1))


def chance_unlikeness(rows: int) -> float:
    """Below this, an `unlikeness` is more than three standard errors from luck."""
    return min(ALIKE, 1 - 3 / rows**0.5)


def holds_years(column: Any) -> bool:
    return holds_whole_numbers(column) and bool(column.dropna().astype(float).isin(YEARS).all())


def holds_whole_numbers(column: Any) -> bool:
    if column_kind(column) != "number":
        return False
    values = column.dropna().to_numpy(float)
    return bool(((values == values.round()) & (abs(values) < WHOLE_LIMIT)).all())


def is_values_as_text(column: Any) -> bool:
    return column.dtype.name != "category" and all(
        isinstance(cell, str) and (looks_numeric(cell) or looks_like_date(cell))
        for cell in column.iloc[:SAMPLE]
    )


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
