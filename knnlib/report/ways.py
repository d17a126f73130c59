"""The ways in which new rows could differ from these, and the folds that test each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.columns import column_kind
from knnlib.inputs.folds import Fold
from knnlib.splitting import make_folds

FOLDS = 5
GAP = 0.05  # the share of rows left out on each side of a block, lest a family straddle its edge
HISTORY = 1 / 3  # the earliest rows are never tested, so that each test has some to learn from


@dataclass(frozen=True, eq=False)
class Way:
    """Rows with equal `keys` are held out together. Under "blocks" and "time", keys have order."""

    kind: str  # "shuffled", "copies", "groups", "blocks" or "time"
    keys: Any
    column: Any = None

    @classmethod
    def of_values(cls, column: Any) -> "Way":
        codes = column.factorize()[0]
        one_each = len(codes) + np.arange(len(codes))  # a blank is in no family
        return cls("groups", np.where(codes < 0, one_each, codes), column.name)

    @classmethod
    def in_time(cls, column: Any) -> "Way":
        if column_kind(column) == "category":
            raise ValueError(f"time= needs dates or numbers, but {column.name!r} holds text.")
        return cls("time", column.rank().to_numpy(float, na_value=np.nan), column.name)

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("blocks", "time")

    def folds(self, rows: Indices, classes: Indices, seed: int) -> list[Fold]:
        """Positions among these `rows`, whose classes are all 0 in a regression."""
        keys = self.keys[rows]
        if not self.is_ordered:
            count = min(FOLDS, len(np.unique(keys)))
            return (
                make_folds(classes, count, groups=keys, stratify=True, seed=seed)
                if count > 1
                else []
            )
        is_time = self.kind == "time"
        place = _places(keys, np.zeros(len(keys)) if is_time else classes)
        edges = np.linspace(HISTORY if is_time else 0, 1, FOLDS + 1)
        pairs = []
        for start, end in zip(edges[:-1], edges[1:], strict=True):
            train = place < start if is_time else (place < start - GAP) | (place >= end + GAP)
            test = (place >= start) & (place < end)
            pairs.append((np.flatnonzero(train), np.flatnonzero(test)))
        return pairs


def _places(keys: Floats, classes: Any) -> Floats:
    """How far along its class each row is, between 0 and 1. A blank has no place."""
    import pandas as pd

    by_class = pd.Series(keys).groupby(classes)
    return ((by_class.rank() - 0.5) / by_class.transform("count")).to_numpy()
