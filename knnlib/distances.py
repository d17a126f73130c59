"""Each metric, defined once. Chapter 2 explains them."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from knnlib.display.progress import progress
from knnlib.inputs.arrays import Floats, Indices, as_comparable
from knnlib.inputs.limits import SMALLEST, check_memory
from knnlib.inputs.options import check_option
from knnlib.search.blocks import blocks
from knnlib.search.threads import run

POWERS = {"manhattan": 1.0, "euclidean": 2.0, "chebyshev": np.inf}
METRICS = (*POWERS, "minkowski", "cosine", "hamming")
TILE = 2**17  # differences held at once: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Metric:
    """A way to measure. The columns in `categories` hold codes, which differ by 0 or by 1."""

    name: str
    p: float
    categories: tuple[int, ...] = ()

    @classmethod
    def named(cls, name: str, p: Any = None, categories: tuple[int, ...] = ()) -> "Metric":
        """The metric that the `metric` and `p` options ask for."""
        check_option("metric", name, METRICS)
        if name != "minkowski":
            if p is not None:
                raise ValueError(f"p={p!r} needs metric='minkowski', but metric is {name!r}.")
            return cls(name, POWERS.get(name, 2.0 if name == "cosine" else 1.0), categories)
        if isinstance(p, bool) or not isinstance(p, Real) or not float(p) >= 1:
            raise ValueError(f"metric='minkowski' needs a p of 1 or more, but p is {p!r}.")
        special = {power: known for known, power in POWERS.items()}
        return cls(special.get(float(p), name), float(p), categories)

    def check(self, rows: Floats, name: str, numbers: Indices | None = None) -> None:
        """Refuse rows that this metric cannot measure. `numbers` are the caller's row numbers."""
        if self.name == "cosine" and (zero := ~rows.any(axis=1)).any():
            row = zero.argmax() if numbers is None else numbers[zero.argmax()]
            raise ValueError(
                f"Row {row} of {name} is all zeros: it has no direction for the "
                "cosine metric to compare."
            )

    def prepare(self, rows: Floats) -> Floats:
        """The rows as `between` needs them: for cosine, stretched or shrunk to length 1."""
        if self.name != "cosine":
            return rows
        units = np.empty_like(rows)

        def shrink(block: slice) -> None:
            part, out = rows[block], units[block]
            largest = np.maximum(part.max(axis=1), -part.min(axis=1))
            np.divide(part, largest[:, None], out=out)  # so that no square can underflow
            out /= np.sqrt(np.square(out).sum(axis=1, keepdims=True))

        run(shrink, blocks(len(rows), 2 * TILE // rows.shape[1]))
        return units

    def between(self, a: Floats, b: Floats) -> Floats:
        """The definition: distances between prepared rows, paired by broadcasting."""
        gaps = np.subtract(a, b, order="C")  # the order fixes how the sums below are rounded
        if self.categories:
            limit = np.full(gaps.shape[-1], np.inf)
            limit[list(self.categories)] = 1
            np.minimum(np.abs(gaps, out=gaps), limit, out=gaps)
        distances: Floats
        if self.p == 2:
            squared = np.square(gaps, out=gaps).sum(axis=-1)
            # Between vectors of length 1, half the squared distance is 1 - cos(angle).
            distances = squared / 2 if self.name == "cosine" else np.sqrt(squared)
        elif self.name == "hamming":
            distances = (gaps != 0).mean(axis=-1)
        elif self.name == "manhattan":
            distances = np.abs(gaps, out=gaps).sum(axis=-1)
        elif self.name == "chebyshev":
            distances = np.abs(gaps, out=gaps).max(axis=-1)
        else:
            distances = _minkowski(np.abs(gaps, out=gaps), self.p)
        return distances

    def table(self, a: Floats, b: Floats, listed: Indices | None = None) -> Floats:
        """From each prepared row of `a` to every row of `b`, or to the rows `listed` for it."""
        distances = np.empty((len(a), len(b) if listed is None else listed.shape[1]))
        for across in blocks(distances.shape[1], TILE // b.shape[1]):
            for down in blocks(len(a), TILE // b[across].size):
                others = b[across] if listed is None else b.take(listed[down, across], axis=0)
                distances[down, across] = self.between(a[down, None], others)
        return distances

    def check_gaps(self, a: Floats, b: Floats, distances: Floats, rows_of_b: Any = None) -> None:
        """Refuse rows that differ by so little that the squares of their gaps underflow."""
        if self.p != 2 or distances.min(initial=1) >= SMALLEST:
            return
        i, j = np.nonzero(distances < SMALLEST)
        j = j if rows_of_b is None else rows_of_b[i, j]
        for block in blocks(len(i), TILE // a.shape[1]):
            gaps = abs(a[i[block]] - b[j[block]]).max(axis=1)
            if (tiny := (gaps > 0) & (gaps < SMALLEST)).any():
                raise ValueError(
                    f"A query and an example differ by only {gaps[tiny][0]:g}, too little for "
                    "float64 to square (limit: 1e-150). Use larger units."
                )


def _minkowski(gaps: Floats, p: float) -> Floats:
    with np.errstate(over="ignore", under="ignore"):
        total = (gaps**p).sum(axis=-1)
        distances: Floats = total ** (1 / p)
        # Where a power left float64's range, measure again in units of the largest gap.
        lost = (total < 1e-290) | (total == np.inf)
        unit = gaps[lost].max(axis=-1)
        shares = gaps[lost] / np.where(unit > 0, unit, 1)[:, None]
        distances[lost] = unit * (shares**p).sum(axis=-1) ** (1 / p)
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
    check_memory(len(a), len(b), 8)
    measure.check(a, "A")
    measure.check(b, "B")
    a, b = measure.prepare(a), measure.prepare(b)
    distances = np.empty((len(a), len(b)))

    def measure_block(block: slice) -> int:
        distances[block] = measure.table(a[block], b)
        measure.check_gaps(a[block], b, distances[block])
        return len(a[block])

    with progress(len(a), "Measuring", brief=len(a) * b.size < 1e7) as advance:
        run(measure_block, blocks(len(a), 2**21 // b.size), advance)
    return distances
