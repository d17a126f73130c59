"""A sketch for wide rows that vary along few directions, as images and embeddings do. Chapter 13.

Keep a row's first principal components z, and the length r of what is left over. The product of
two rows is at most z·z' + rr', as if their leftovers pointed the same way. So a narrow product
gives scores that are never too high, and only rows that it cannot rule out are scored in full.
"""

import numpy as np

from knnlib.inputs.arrays import Floats, Indices
from knnlib.search.axes import principal_axes
from knnlib.search.blocks import TILE, blocks, row_blocks
from knnlib.search.picking import LARGEST_HAND, Scored, in_runs, low_in_hands, lowest_in_runs
from knnlib.search.shortlists import Product, Singles
from knnlib.search.sketch import Sketch
from knnlib.search.threads import run

COLUMNS_PER_COMPONENT = 4  # more components would cost about as much as they save
MOST_COMPONENTS = 256  # beyond these, finding them is slow
PROBES_PER_LISTED = 2  # more would hardly shrink the radius
FETCHED = 4 * TILE  # numbers at a time: with fewer, threads would queue for the interpreter
SCORES = 3 * 2**21  # the most that a block may hold: fewer than `Product`'s, as we add a sketch
CROWD = 1 / 25  # scoring this share of the rows one by one loses all that the narrow product saved


class Components(Sketch):
    """`Product`'s shortlists, from a fraction of its arithmetic.

    `Product` allows for the rounding of a wider sum than ours, so it is enough that z·z' + rr' is
    never too low. With u = 2**-24, d columns and m axes, each component of a row x is within
    (d + 2)u|x| of that along exactly perpendicular axes, so z is out by at most e|x|, where
    e = (d + 2)u√m. That can take 2e|x||x'| from z·z'. It can take 2e|x|² from r² = |x|² - |z|², and
    rounding takes (d + m + 5)u|x|² more. So r² is given a margin of 4(√m + 1)(d + 4)u|x|², which
    repays both and leaves over 2e|x|². By the Cauchy-Schwarz inequality, that adds at least
    2e|x||x'| to rr'. The rest of the margin covers the higher-order terms, for d up to
    `axes.WIDEST`, and `UNDERFLOW` covers underflow. Poor axes cost time, but never an answer.
    """

    def __init__(self, rows: Floats, wide: Product) -> None:
        super().__init__(rows, wide.metric)
        self.wide = wide
        count = min(self.width // COLUMNS_PER_COMPONENT, MOST_COMPONENTS)
        self.axes = principal_axes(wide.sketch[:, :-1], count)
        self.margin = 4 * (count**0.5 + 1) * (self.width + 4) * Product.U
        # `low_in_hands` needs padding to fill the last hand, and does best on shuffled rows.
        places = np.random.default_rng(0).permutation(len(rows))
        self.row_at = places.argsort()
        self.sketch = np.zeros((len(rows) + -len(rows) % LARGEST_HAND, count + 2), np.float32)

        def project_rows(block: slice) -> None:
            self.sketch[places[block]] = self.project(wide.sketch[block], leftover_sign=1)

        run(project_rows, row_blocks(self.sketch[: len(rows)]))

    def project(self, drawn: Singles, leftover_sign: int) -> Singles:
        """Each of `Product`'s rows as z, then r, then its last column as it was."""
        centred, last = drawn[:, :-1], drawn[:, -1]
        with np.errstate(under="ignore"):
            kept = centred @ self.axes
            whole = np.vecdot(centred, centred) * (1 + self.margin) + Product.UNDERFLOW
            leftover = np.sqrt(whole - np.vecdot(kept, kept))
        return np.column_stack([kept, leftover_sign * leftover, last])

    def narrow_scores(self, drawn: Singles) -> Singles:
        """A score for each place. A drawn query is times -2, so its leftover counts as negative."""
        scores = self.project(drawn, leftover_sign=-1) @ self.sketch.T
        scores[:, len(self.row_at) :] = np.inf  # the padding
        return scores

    def in_full(self, drawn: Singles, askers: Indices, runs: Indices) -> Scored:
        """`Product`'s scores for these runs of places, each with the query that asks for it.

        A run's `EMPTY` places get the last row's score, which `lowest_in_runs` ignores.
        """
        scores = np.empty(runs.shape, np.float32)
        for at in blocks(len(runs), FETCHED // (runs.shape[1] * self.width)):
            rows = self.wide.sketch.take(self.row_at[runs[at]], axis=0)
            scores[at] = np.vecdot(rows, drawn[askers[at], None])
        return Scored(askers, runs, scores)

    def list_near(self, points: Floats, length: int) -> tuple[Indices, Floats]:
        drawn, norms = self.wide.draw_queries(points)
        scores, each = self.narrow_scores(drawn), np.arange(len(drawn))
        # Probe some likely rows in full, for a radius that is sure to hold `length` rows.
        probes = low_in_hands(scores, len(self.row_at), PROBES_PER_LISTED * length)
        probed = self.in_full(drawn, each, probes)
        radii = np.sort(probed.scores)[:, length - 1]
        # Then score the other rows that may be inside it.
        inside = scores <= radii[:, None]
        inside[each[:, None], probes] = False
        if np.count_nonzero(inside) > CROWD * inside.size:  # a floor of 0 leaves them to `Product`
            return self.row_at[probes[:, :length]], np.zeros(len(drawn))
        others = self.in_full(drawn, *in_runs(inside))
        places, score = lowest_in_runs([probed, others], radii, length)
        return self.row_at[places], self.wide.least_length(score + norms)

    def block_size(self, length: int) -> int:
        return min(Product.QUERIES, SCORES // len(self.sketch))
