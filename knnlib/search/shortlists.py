"""Quick ways to list the examples that are probably nearest.

Each works on a *sketch* of the rows, in which no two rows are further apart than they really are.
That alone makes its floor safe, so a sketch is free to clip outliers and to merge rare categories.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from knnlib.distances import TILE, Metric
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.limits import SMALLEST
from knnlib.search.blocks import blocks
from knnlib.search.threads import run

BUCKETS = 32  # the most columns that one column of categories becomes in a sketch


class Shortlister(Protocol):
    coarse: bool  # whether `Direct` could give much higher floors

    def block_size(self, length: int) -> int:
        """How many queries to bring at a time."""

    def shortlist(self, queries: Floats, length: int) -> tuple[Indices, Floats]:
        """For each query, `length` rows, and a floor under the distance to every other row."""


def tree_pays(rows: int, width: int, metric: Metric) -> bool:
    """Only while there are many rows for each of the 2**width corners of the space."""
    return metric.name != "hamming" and (width <= 3 or 128 * 2**width <= rows)


def choose_shortlister(rows: Floats, metric: Metric) -> Shortlister:
    if tree_pays(len(rows), sketch_width(rows, metric), metric):
        return Tree(rows, metric)
    return Product(rows, metric) if 1 < metric.p < np.inf else Grid(rows, metric)


def count_buckets(rows: Floats, metric: Metric) -> dict[int, int]:
    return {column: min(int(rows[:, column].max()) + 1, BUCKETS) for column in metric.categories}


def sketch_width(rows: Floats, metric: Metric) -> int:
    return rows.shape[1] + sum(count - 1 for count in count_buckets(rows, metric).values())


class Sketch:
    """What they all share: categories become coordinates, and lengths become floors."""

    def __init__(self, rows: Floats, metric: Metric) -> None:
        self.metric = metric
        self.buckets = {} if metric.name == "hamming" else count_buckets(rows, metric)
        self.sample = self.coordinates(rows[:: max(1, len(rows) // 128)])
        self.width = self.sample.shape[1]
        self.coarse = metric.name != "minkowski" and not isinstance(self, Tree)

    def coordinates(self, rows: Floats) -> Floats:
        """One-hot columns in place of codes, so high that two buckets are 1 apart."""
        if not self.buckets:
            return rows
        height = 0.5 ** (1 / self.metric.p)
        hot = [np.eye(n)[rows[:, c].astype(int) % n] * height for c, n in self.buckets.items()]
        return np.hstack([np.delete(rows, list(self.buckets), axis=1), *hot])

    def floor(self, length: Floats, p: float) -> Floats:
        """A floor under the metric's distance, from one under the Minkowski-`p` length."""
        # Norms with other powers differ by at most this factor; the rest is float64's rounding.
        factor = self.width ** min(0, 1 / self.metric.p - 1 / p) * (1 - 1e-12 * (self.width + 99))
        length = np.maximum(length * factor - SMALLEST, 0)
        return length**2 / 2 if self.metric.name == "cosine" else length


class Tree(Sketch):
    """For few columns: scipy's kd-tree."""

    def __init__(self, rows: Floats, metric: Metric) -> None:
        from scipy.spatial import KDTree

        super().__init__(rows, metric)
        self.p = 2 if metric.name == "minkowski" else metric.p  # other powers can overflow
        self.tree = KDTree(self.coordinates(rows), 24, balanced_tree=False, compact_nodes=False)

    def block_size(self, length: int) -> int:
        return 2048 if self.width <= 3 else 512

    def shortlist(self, queries: Floats, length: int) -> tuple[Indices, Floats]:
        lengths, listed = self.tree.query(self.coordinates(queries), length, p=self.p)
        return np.asarray(listed), self.floor(np.asarray(lengths)[:, -1], self.p)


class Product(Sketch):
    """For Euclidean lengths: |q - x|² = |q|² + |x|² - 2 q·x, as one float32 matrix product.

    With u = 2**-24 and d columns, and in units of u(|q|² + |x|²), the result is out by at most 4
    from the cast to float32, d + 1 from the squared norms, and 2(d + 1) from the product, in any
    order of summation. Shrinking both squared norms by 4(d + 4)u covers that and the higher-order
    terms for d up to a million, and leaves a score that is never too high. Underflow loses at
    most 2**-126 for each operation, which `UNDERFLOW` covers; the clip rules out overflow.
    """

    UNDERFLOW = 2.0**-60

    def __init__(self, rows: Floats, metric: Metric) -> None:
        super().__init__(rows, metric)
        self.centre = np.sort(self.sample, axis=0)[len(self.sample) // 2]
        spread = np.sort(abs(self.sample - self.centre).max(axis=1))[len(self.sample) * 3 // 4]
        self.unit = 1.0 if spread == 0 or 1e-3 < spread < 1e6 else max(spread, SMALLEST)
        self.shrink = 1 - 4 * (self.width + 4) * 2.0**-24 if self.width <= 1e6 else np.nan
        self.sketch = np.empty((len(rows), self.width + 1), np.float32)
        pieces = blocks(len(rows), 2 * TILE // self.width)
        run(lambda block: self.draw(rows[block], self.sketch[block]), pieces)

    def draw(self, rows: Floats, out: NDArray[np.float32]) -> NDArray[np.float32]:
        """Centred rows in float32, each followed by its shrunken squared norm."""
        points = out[:, :-1]
        with np.errstate(over="ignore", under="ignore"):
            if self.unit == 1:
                np.subtract(self.coordinates(rows), self.centre, out=points)
            else:
                np.divide(self.coordinates(rows) - self.centre, self.unit, out=points)
            norms = np.einsum("ij,ij->i", points, points)
        if norms.max() > 2.0**80:  # otherwise the clip would change nothing
            np.clip(points, -(2.0**40), 2.0**40, out=points)
            norms = np.einsum("ij,ij->i", points, points)
        out[:, -1] = norms * self.shrink
        return out

    def shortlist(self, queries: Floats, length: int) -> tuple[Indices, Floats]:
        drawn = self.draw(queries, np.empty((len(queries), self.width + 1), np.float32))
        norms = drawn[:, -1].astype(np.float64)
        drawn *= -2
        drawn[:, -1] = 1
        listed, score = self.lowest_products(drawn, length)
        squared = np.fmax(score + norms - self.UNDERFLOW, 0)
        return listed, self.floor(np.sqrt(squared) * self.unit, 2)

    def lowest_products(self, drawn: NDArray[np.float32], length: int) -> tuple[Indices, Any]:
        """`lowest` of the product, without storing it.

        With few columns, scores cost more to store than to compute. So only each group's minimum
        is kept, and the few groups that matter are scored again.
        """
        count = len(self.sketch)
        depth = self.depth(length)
        if depth == 1 or len(drawn) * count <= 2**19:
            return lowest(drawn @ self.sketch.T, length)
        layers = self.sketch[: count - count % depth].reshape(depth, count // depth, -1)
        minima = np.empty((len(drawn), count // depth), np.float32)
        for block in blocks(count // depth, 2**20 // (depth * len(drawn))):
            minima[:, block] = (drawn @ layers[:, block].transpose(0, 2, 1)).min(axis=0)
        groups, others = lowest(minima, length)
        rows = members(groups, depth, count)
        among, score = lowest((self.sketch.take(rows, axis=0) @ drawn[:, :, None])[:, :, 0], length)
        return np.take_along_axis(rows, among, axis=1), np.minimum(score, others)

    def depth(self, length: int) -> int:
        """The size of group at which keeping minima and scoring again cost about the same."""
        depth = int((len(self.sketch) / length / self.width) ** 0.5)
        return depth if depth >= 4 else 1

    def block_size(self, length: int) -> int:
        return max(1, min(max(256, self.width), 2**23 * self.depth(length) // len(self.sketch)))


class Grid(Sketch):
    """For Manhattan, Chebyshev and Hamming: count the cells of a grid, in 16-bit integers.

    Two values are in the same cell if they are equal, and otherwise are further apart than the
    number of cells between theirs. The clip only brings cells closer together.
    """

    CELLS, COLUMNS = 2047, 32  # the gaps in this many columns add up to less than 2**16

    def __init__(self, rows: Floats, metric: Metric) -> None:
        super().__init__(rows, metric)
        low, high = np.sort(self.sample, axis=0)[
            [len(self.sample) // 64, -1 - len(self.sample) // 64]
        ]
        self.centre = (low + high) / 2
        self.step = max(1.5 * (high - low).max() or 1.0, SMALLEST) / self.CELLS
        self.sketch = np.empty((self.width, len(rows)), np.int16)
        pieces = blocks(len(rows), 2 * TILE // self.width)
        run(lambda block: np.copyto(self.sketch[:, block], self.draw(rows[block]).T), pieces)

    def block_size(self, length: int) -> int:
        return min(2**21 // self.sketch.shape[1], 2**28 // self.sketch.size, 512)

    def draw(self, rows: Floats) -> NDArray[np.int16]:
        cells = (self.coordinates(rows) - self.centre) / self.step + self.CELLS / 2
        return np.asarray(np.clip(cells, 0, self.CELLS), np.int16)

    def shortlist(self, queries: Floats, length: int) -> tuple[Indices, Floats]:
        drawn = self.draw(queries)[:, :, None]
        join = np.maximum if self.metric.name == "chebyshev" else np.add
        scores = np.zeros((len(queries), self.sketch.shape[1]), np.int32)
        for columns in blocks(self.width, self.COLUMNS):
            for rows in blocks(scores.shape[1], 2**15):
                tile = self.sketch[columns, rows]
                for block in blocks(len(queries), 2**20 // tile.size):
                    gaps = tile - drawn[block, columns]
                    np.abs(gaps, out=gaps)
                    if self.metric.name == "hamming":
                        np.sign(gaps, out=gaps)
                    total = join.reduce(gaps.view(np.uint16), axis=1, dtype=np.uint16)
                    join(scores[block, rows], total, out=scores[block, rows])
        listed, score = lowest(scores, length)
        if self.metric.name == "hamming":
            return listed, score / self.width
        slack = 1.001 * (1 if self.metric.name == "chebyshev" else self.width)
        return listed, self.floor((score - slack) * self.step, self.metric.p)


class Direct(Sketch):
    """Where a sketch is too coarse: scipy's float64 distances, which differ only in rounding."""

    def __init__(self, rows: Floats, metric: Metric) -> None:
        super().__init__(rows, metric)
        self.rows = rows

    def block_size(self, length: int) -> int:
        return min(2**20 // len(self.rows), 2**27 // self.rows.size)

    def shortlist(self, queries: Floats, length: int) -> tuple[Indices, Floats]:
        from scipy.spatial.distance import cdist

        name = {"manhattan": "cityblock", "cosine": "euclidean"}.get(
            self.metric.name, self.metric.name
        )
        queries, tiles = self.coordinates(queries), blocks(len(self.rows), TILE // self.width)
        scores = np.hstack([cdist(queries, self.coordinates(self.rows[t]), name) for t in tiles])
        listed, score = lowest(scores, length)
        return listed, self.floor(score, self.metric.p)


def lowest(scores: NDArray[Any], length: int) -> tuple[Indices, NDArray[Any]]:
    """Where each row's `length` lowest scores are, and the highest of those. Spoils `scores`.

    Minima are much cheaper than a partition. So long rows are dealt into groups, of which the
    `length` with the lowest minima are sure to hold `length` lowest scores. From short rows, a few
    minima are taken out one by one.
    """
    count, each = scores.shape[1], np.arange(len(scores))
    few = length <= 24
    depth = int((count / length / (3 if few else 1)) ** 0.5)
    if depth >= 3 and scores.size > 2**14 and count * length > 2**14:
        minima = scores[:, : count - count % depth].reshape(len(scores), depth, -1).min(axis=1)
        columns = members(lowest(minima, length)[0], depth, count)
        among, last = lowest(scores.take(columns + count * each[:, None]), length)
        return columns[each[:, None], among], last
    if not few or len(scores) < 8:
        listed = scores.argpartition(length - 1, axis=1)[:, :length]
        return listed, scores[each, listed[:, -1]]
    listed = np.empty((length, len(scores)), np.intp)
    taken = np.inf if scores.dtype.kind == "f" else np.iinfo(scores.dtype).max
    for place in listed[:-1]:
        scores[each, scores.argmin(axis=1, out=place)] = taken
    return listed.T, scores[each, scores.argmin(axis=1, out=listed[-1])]


def members(groups: Indices, depth: int, count: int) -> Indices:
    """These groups' members, when `count` are dealt `depth` to a group, and those left over."""
    dealt = groups[:, None] + count // depth * np.arange(depth)[:, None]
    left_over = np.tile(np.arange(count - count % depth, count), (len(groups), 1))
    return np.hstack([dealt.reshape(len(groups), -1), left_over])
