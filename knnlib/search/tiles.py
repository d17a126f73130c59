"""Applying a metric to many rows, a tile at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from knnlib.display.progress import progress
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.limits import SMALLEST, check_gaps, check_memory
from knnlib.search.blocks import TILE, blocks, row_blocks
from knnlib.search.threads import run

if TYPE_CHECKING:
    from knnlib.distances import Metric

GAPS_PER_TASK = 2**21  # a few milliseconds' work, so that an interrupt is heard at once
BRIEF_TABLE = 10**7  # fewer gaps than this need no progress bar


def table(
    between: Callable[[Floats, Floats], Floats], a: Floats, b: Floats, listed: Indices | None
) -> Floats:
    """`between` each row of `a` and every row of `b`, or the rows `listed` for it."""
    if listed is not None and listed.size * b.shape[1] <= TILE:  # it is all one tile
        return between(a[:, None], b.take(listed, axis=0))
    distances = np.empty((len(a), len(b) if listed is None else listed.shape[1]))
    for across in blocks(distances.shape[1], TILE // b.shape[1]):
        for down in blocks(len(a), TILE // b[across].size):
            others = b[across] if listed is None else b.take(listed[down, across], axis=0)
            distances[down, across] = between(a[down, None], others)
    return distances


def whole_table(metric: "Metric", a: Floats, b: Floats) -> Floats:
    """Every distance, checked, on several threads."""
    check_memory(len(a), len(b), bytes_each=8)
    distances = np.empty((len(a), len(b)))

    def measure(block: slice) -> int:
        distances[block] = metric.table(a[block], b)
        check_near_zero(metric, a[block], b, distances[block])
        return len(a[block])

    with progress(len(a), "Measuring", brief=len(a) * b.size < BRIEF_TABLE) as advance:
        run(measure, blocks(len(a), GAPS_PER_TASK // b.size), advance)
    return distances


def check_near_zero(
    metric: "Metric", a: Floats, b: Floats, distances: Floats, listed: Indices | None = None
) -> None:
    """Refuse a table in which a distance is 0, or nearly, only because its squares underflowed."""
    if metric.p != 2 or distances.min(initial=1) >= SMALLEST:
        return
    down, across = np.nonzero(distances < SMALLEST)
    if listed is not None:
        across = listed[down, across]
    for block in blocks(len(down), TILE // a.shape[1]):
        check_gaps(metric.weights.weighted(a[down[block]] - b[across[block]]))


def row_by_row(change: Callable[[Floats, Floats], None], rows: Floats, brief: bool) -> Floats:
    """A new table, of which `change(rows, out)` writes a block at a time."""
    changed = np.empty_like(rows)
    run(lambda block: change(rows[block], changed[block]), row_blocks(rows), brief=brief)
    return changed
