"""Telling copies of a row, which would flatter a test, from rows that just happen to agree."""

from typing import Any

import numpy as np

from knnlib.inputs.arrays import Indices


def duplicate_groups(features: Any, labels: Any) -> Indices | None:
    """A number for each row, shared by rows with the same features. None if repeats are natural."""
    columns = [_codes(column) for _, column in features.items()]
    # A row that was submitted twice differs only in its time.
    timeless = [c for c, dtype in zip(columns, features.dtypes, strict=True) if dtype.kind != "M"]
    if 0 < len(timeless) < len(columns) and _log_combinations(timeless) > 2 * np.log(len(labels)):
        columns = timeless
    groups = _numbered(columns)
    distinct, rows = groups.max() + 1, len(groups)

    # Repeats are natural where there are few possible rows, or where each occurs several times
    # and shuffling the columns, which breaks up any copies, makes hardly any new ones.
    few = _log_combinations(columns) <= np.log(max(rows / 10, 9.5))
    rng = np.random.default_rng(0)
    natural = few or (
        4 * distinct <= rows
        and distinct >= 0.9 * (_numbered([rng.permutation(c) for c in columns]).max() + 1)
    )
    repeats = np.bincount(_numbered([groups, _codes(labels)]))
    pasted_twice = np.gcd.reduce(repeats) > 1 and not (few and len(repeats) < 10)
    return None if natural and not pasted_twice else groups


def _codes(column: Any) -> Indices:
    """Equal codes for equal cells. Saving a file can change a number's last digits."""
    if column.dtype.kind == "f":
        values = column.to_numpy(float, na_value=np.nan)
        spread = np.nanmax(values, initial=-np.inf) - np.nanmin(values, initial=np.inf)
        if 0 < spread < np.inf:
            column = (column / spread * np.pi).round(9)  # pi keeps round numbers off the edges
    return column.factorize(use_na_sentinel=False)[0]


def _numbered(columns: list[Indices]) -> Indices:
    """Equal numbers for equal rows, in order of first appearance."""
    import pandas as pd

    groups = np.zeros(len(columns[0]), np.intp)
    for codes in columns:
        groups = pd.factorize(groups * len(codes) + codes)[0]
    return groups


def _log_combinations(columns: list[Indices]) -> float:
    return float(np.log([codes.max() + 1 for codes in columns]).sum())
