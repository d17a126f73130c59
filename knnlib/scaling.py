"""Filling blanks and scaling columns, both learnt from the training rows only. Chapter 2."""

import numpy as np

from knnlib.distances import TILE, Metric
from knnlib.inputs.arrays import Floats
from knnlib.inputs.limits import LARGEST
from knnlib.search.blocks import blocks

SCALES = (None, "minmax", "standard")


class Scaler:
    """Puts a typical value in each blank, then computes (value - centre) / spread.

    Columns of categories are not scaled. Under a scale, a constant column is ignored.
    """

    def __init__(self, rows: Floats, scale: str | None, fill: bool, metric: Metric) -> None:
        categories = metric.categories
        self.scale = scale
        self.typical: Floats | None = None
        self.ignored = np.zeros(rows.shape[1], bool)
        if fill:
            self.ignored = np.asarray(np.isnan(rows).all(axis=0))
            self.typical = np.array([_typical(c, at in categories) for at, c in enumerate(rows.T)])
            rows = self._filled(rows)
        if scale is None:
            return
        low, high = rows.min(axis=0), rows.max(axis=0)
        # A range as small as the rounding in 0.1 + 0.2 says nothing, and must not be magnified.
        rounding = 2.0**-48 * np.maximum(abs(low), abs(high)) * ((low % 1 != 0) | (high % 1 != 0))
        self.ignored |= high - low <= rounding
        self.centre, self.spread = low, np.where(self.ignored, 1, high - low)
        if scale == "standard":
            # Work in units of the range, where no square can overflow or underflow.
            parts = [rows[block] for block in blocks(len(rows), TILE // rows.shape[1])]
            mean = sum((part - low).sum(axis=0) for part in parts) / len(rows)
            squares = sum((((p - low - mean) / self.spread) ** 2).sum(axis=0) for p in parts)
            self.centre = low + mean
            self.spread = np.where(self.ignored, 1, self.spread * np.sqrt(squares / len(rows)))
        if metric.name != "cosine":
            # Subtracting a wild centre, such as -1e38, would merge the ordinary values. Any other
            # centre gives the same distances.
            sample = np.sort(rows[:: max(1, len(rows) // 64)], axis=0)
            steps, middle = np.diff(sample, axis=0), sample[len(sample) // 2]
            finest = steps.min(axis=0, where=steps > 0, initial=np.inf)
            self.centre = np.where(abs(self.centre - middle) > 2**30 * finest, middle, self.centre)
        self.centre[list(categories)], self.spread[list(categories)] = 0, 1

    def __call__(self, rows: Floats) -> Floats:
        rows = self._filled(rows)
        if self.scale is None:
            return rows
        scaled = rows - self.centre
        with np.errstate(over="ignore"):
            scaled /= self.spread
        scaled[:, self.ignored] = 0
        if max(-scaled.min(initial=0), scaled.max(initial=0)) > LARGEST:
            row, column = np.argwhere(abs(scaled) > LARGEST)[0]
            raise ValueError(
                f"The query has {rows[row, column]:g} at row {row}, column {column}, which is too "
                "large to measure distances with once it is scaled (limit: 1e150)."
            )
        return scaled

    def _filled(self, rows: Floats) -> Floats:
        if self.typical is None:
            return rows
        return np.where(np.isnan(rows) | self.ignored, self.typical, rows)


def _typical(column: Floats, is_category: bool) -> float:
    """The median number, or the commonest category (of equals, the one met first)."""
    known = column[~np.isnan(column)]
    if len(known) == 0:
        return 0.0
    if not is_category:
        return float(np.median(known))
    codes = known.astype(np.intp)
    return float(known[np.bincount(codes)[codes].argmax()])
