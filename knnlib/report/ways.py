"""The ways in which new rows could differ from these, and the folds that test each."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.columns import column_kind
from knnlib.inputs.folds import Fold
from knnlib.report.screening import ordered_codes
from knnlib.splitting import make_folds

FOLDS = 5
GAP = 0.05  # the share of rows left out on each side of a block, lest a family straddle its edge
HISTORY = 1 / 3  # the earliest rows are never tested, so that each test has some to learn from


@dataclass(frozen=True, eq=False)
class Way:
    """Rows with equal `keys` are held out together, and each of the `strata` is shared out."""

    kind: str  # "shuffled", "copies" or "groups"; or, if the keys have an order, "blocks" or "time"
    keys: Any
    strata: Indices
    column: Any = None
    hidden: int | None = None  # the position of a feature that is kept out of the distance

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("blocks", "time")

    def kinship(self) -> Floats:
        """A number for each row. Rows less than 1 apart are too alike to predict each other."""
        if not self.is_ordered:
            return self.keys
        return (2 * self.strata + _places(self.keys, self.strata)) / GAP

    def folds(self, rows: Indices, seed: int) -> list[Fold]:
        """Pairs of positions among these rows."""
        keys, strata = self.keys[rows], self.strata[rows]
        if not self.is_ordered:
            count = min(FOLDS, len(np.unique(keys)))
            if count < 2:
                return []
            return make_folds(strata, count, stratify=True, groups=keys, seed=seed)
        place = _places(keys, strata)
        is_time, pairs = self.kind == "time", []
        for start, end in pairwise(np.linspace(HISTORY if is_time else 0, 1, FOLDS + 1)):
            train = place < start if is_time else (place < start - GAP) | (place >= end + GAP)
            pairs.append((np.flatnonzero(train), np.flatnonzero((place >= start) & (place < end))))
        return pairs


def _places(keys: Any, strata: Indices) -> Floats:
    """How far along its stratum each row comes, from 0 to 1."""
    import pandas as pd

    by_stratum = pd.Series(keys).groupby(strata)
    return ((by_stratum.rank() - 0.5) / by_stratum.transform("count")).to_numpy()


def by_value(column: Any, classes: Indices) -> Way:
    if column.isna().all():
        raise ValueError(f"{column.name!r} is blank in every row, so it names no groups.")
    codes = ordered_codes(column)
    one_each = len(codes) + np.arange(len(codes))  # a blank is in no family
    return Way("groups", np.where(codes < 0, one_each, codes), classes, column.name)


def in_time(column: Any) -> Way:
    if column_kind(column) == "category":
        raise ValueError(
            f"time= needs dates or numbers, but {column.name!r} holds text or categories. "
            "Convert it, as with pandas.to_datetime, or load the file with read_table."
        )
    ranks = column.rank().to_numpy(float, na_value=np.nan)  # a blank is on neither side
    return Way("time", ranks, np.zeros(len(ranks), np.intp), column.name)
