"""Step 1: measure. Each way of measuring is defined once, in `Metric`. Chapter 2 explains them."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from knnlib.column_weights import UNWEIGHTED, ColumnWeights
from knnlib.inputs.arrays import Floats, Indices, as_comparable
from knnlib.inputs.limits import check_directions
from knnlib.inputs.options import as_power, check_option
from knnlib.search import tiles

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf, "cosine": 2.0, "hamming": 1.0}
NAMED_POWERS = {1.0: "manhattan", 2.0: "euclidean", np.inf: "chebyshev"}  # all are Minkowski's
FAINT = 1e-290  # a smaller sum of powers may have lost some of its terms to underflow


@dataclass(frozen=True)
class Metric:
    """A way to measure. The columns in `categories` hold codes, whose gap is cut to 0 or 1."""

    name: str
    p: float
    categories: tuple[int, ...] = ()
    weights: ColumnWeights = UNWEIGHTED

    @classmethod
    def named(cls, name: str, p: Any = None, categories: tuple[int, ...] = ()) -> "Metric":
        """The metric that the `metric` and `p` options ask for."""
        check_option("metric", name, [*POWERS, "minkowski"])
        power = as_power(p, name)
        if power is None:
            return cls(name, POWERS[name], categories)
        return cls(NAMED_POWERS.get(power, name), power, categories)

    def between(self, a: Floats, b: Floats) -> Floats:
        """Distances between prepared rows, paired by broadcasting, before any common weight."""
        gaps = self.gaps(a, b)
        self.weights.before_adding(gaps)
        if self.p == 2:  # Pythagoras: square the gaps, add them up, and take the root
            squares = np.square(gaps, out=gaps)
            squared = reduce(np.add, self.weights.totals(squares, _add_up, power=2))
            # Between vectors of length 1, half the squared distance is 1 - cos(angle).
            return squared / 2 if self.name == "cosine" else np.sqrt(squared)
        lengths = self.weights.totals(np.abs(gaps, out=gaps), self._length, power=1)
        return lengths[0] if len(lengths) == 1 else self._length(np.stack(lengths, axis=-1))

    def gaps(self, a: Floats, b: Floats) -> Floats:
        """How much the rows differ in each column."""
        gaps = np.subtract(a, b, order="C")  # the order fixes how their sums are rounded
        if self.categories:
            limit = np.full(gaps.shape[-1], np.inf)
            limit[list(self.categories)] = 1
            np.minimum(np.abs(gaps, out=gaps), limit, out=gaps)
        return gaps

    def _length(self, gaps: Floats) -> Floats:
        if self.name == "manhattan":
            return _add_up(gaps)
        if self.name == "chebyshev":
            return gaps.max(axis=-1)
        if self.name == "hamming":
            return (gaps != 0).mean(axis=-1)
        return _minkowski(gaps, self.p)

    def table(self, a: Floats, b: Floats, listed: Indices | None = None) -> Floats:
        """From each prepared row of `a` to every row of `b`, or to the rows `listed` for it."""
        return tiles.table(self.between, a, b, listed)

    def check(self, rows: Floats, name: str, row_numbers: Indices | None = None) -> None:
        """Refuse rows that this metric cannot measure."""
        if self.name == "cosine":
            check_directions(rows, name, row_numbers)

    def prepare(self, rows: Floats, *, brief: bool = False) -> Floats:
        """The rows as `between` needs them: for cosine, stretched or shrunk to length 1."""
        return tiles.row_by_row(_to_length_1, rows, brief) if self.name == "cosine" else rows


def _add_up(terms: Floats) -> Floats:
    return terms.sum(axis=-1)


def _to_length_1(rows: Floats, out: Floats) -> None:
    largest = np.abs(rows, out=out).max(axis=1, keepdims=True)
    np.divide(rows, largest, out=out)  # so that no square can underflow
    out /= np.sqrt(np.square(out).sum(axis=1, keepdims=True))


def _minkowski(gaps: Floats, p: float) -> Floats:
    with np.errstate(over="ignore", under="ignore"):
        total = _add_up(gaps**p)
        distances = total ** (1 / p)
        # Where a power left float64's range, measure again in units of the largest gap.
        lost = (total < FAINT) | (total == np.inf)
        unit = gaps[lost].max(axis=-1)
        shares = gaps[lost] / np.where(unit > 0, unit, 1)[:, None]
        distances[lost] = unit * _add_up(shares**p) ** (1 / p)
    return distances


def pairwise_distances(
    A: Any, B: Any, *, metric: str = "euclidean", p: float | None = None
) -> Floats:
    """The distance from each row of `A` (down) to each row of `B` (across). See chapter 2.

    `metric` is "euclidean", "manhattan", "chebyshev", "minkowski" (with `p`, 1 or more),
    "cosine" (1 minus the cosine of the angle) or "hamming" (the share of columns that differ).

    >>> pairwise_distances([[0, 0]], [[3, 4], [0, 1]])
    array([[5., 1.]])
    """
    measure = Metric.named(metric, p)
    a, b = as_comparable(A, B, ("A", "B"))
    measure.check(a, "A")
    measure.check(b, "B")
    return tiles.whole_table(measure, measure.prepare(a), measure.prepare(b))
