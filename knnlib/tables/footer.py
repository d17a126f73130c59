"""Last rows that are no examples: totals, and remarks such as the source of the data."""

import re
from typing import Any

import numpy as np

LAST_ROWS = 5  # room for a total and a few remarks
FEWEST_TERMS = 3  # 1, 2, 3 is no sum
TERMS_SEEN = 100  # a sum is larger than its terms, and this many rule out most rows at once
ROUNDING = 0.005  # how far a printed total may be from the sum of its printed terms
TOTAL = re.compile(r"(grand |sub)?totals?\b.*|sum:?|average:?|mean:?", re.IGNORECASE)
REMARK = re.compile(r".*[:：].*|(\S+ ){3}.*")  # a label and a colon, or a sentence


def find_footer(table: Any) -> dict[int, str]:
    """The rows near the end that seem to be no examples, each with the reason."""
    reasons = {}
    numbers = [column.to_numpy() for _, column in table.items() if column.dtype.kind in "if"]
    for row, cells in table.tail(LAST_ROWS).astype(object).iterrows():
        filled = cells.dropna()
        sums = [_is_sum(column, row) for column in numbers if not np.isnan(column[row])]
        if len(filled) and _is_label(filled, table):
            reasons[row] = f"starts with {filled.iloc[0]!r}, so it seems to be a total or a remark"
        elif any(sums) and sums.count(True) >= sums.count(False):
            reasons[row] = "holds the sums of the rows above it"
    return reasons


def _is_label(filled: Any, table: Any) -> bool:
    """A word such as Total, or a phrase alone in its row where the rows above are fuller."""
    label = filled.iloc[0]
    if not isinstance(label, str):
        return False
    is_lone = len(filled) == 1 and table.shape[1] > 1 and REMARK.fullmatch(label)
    is_remark = is_lone and (table.iloc[:-LAST_ROWS].count(axis=1) > 1).all()
    return (
        bool(is_remark or TOTAL.fullmatch(label)) and (table[filled.index[0]] == label).sum() == 1
    )


def _is_sum(column: Any, row: int) -> bool:
    if (abs(column[:row][-TERMS_SEEN:]) >= abs(column[row])).any():
        return False
    terms = np.nan_to_num(column[:row])
    is_close = abs(terms.sum() - column[row]) <= ROUNDING * abs(column[row])
    return bool(is_close and np.count_nonzero(terms) >= FEWEST_TERMS)
