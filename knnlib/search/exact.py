"""The exact search: a cheap shortlist, then the definition.

A shortlist comes with a *floor*: a distance that no example left off the list can be under. The
listed examples are measured by the definition. If the k-th of them is nearer than the floor, no
other example can beat it or tie with it, and the query is settled. If not, the query asks for a
longer list, and in the end for every example. So a shortlist decides the time, never the answer.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from knnlib.display.progress import Advance
from knnlib.distances import Metric
from knnlib.inputs.arrays import Floats, Indices
from knnlib.neighbours import Neighbors, by_definition, first_k
from knnlib.search.axes import axes_pay
from knnlib.search.blocks import TILE, blocks
from knnlib.search.components import Components
from knnlib.search.shortlists import Direct, Product, choose_shortlister
from knnlib.search.sketch import Sketch
from knnlib.search.threads import run
from knnlib.search.tiles import check_near_zero

PART_BYTES = 2**27  # the most derived from the examples at one time; `Components` adds a quarter
SMALL_JOB = 100_000  # gaps: for fewer, the definition is quicker than any shortlist
GAPS_PER_SORT = 40  # what sorting one distance costs
GAPS_PER_TASK = 2**25  # a few hundredths of a second, so that an interrupt is soon heard
SHARED_QUERIES = 100  # beyond this many, a round that is not brief is worth at least two blocks
BRIEF_ROUND = 2**25  # gaps in a sketch: these take about as long as starting threads does
LISTED_COST = 32  # measuring a listed row takes as long as scoring this many in a sketch
SKETCH_COST = 2  # making a sketch takes about as long as this many queries by the definition
NEIGHBOURS_PER_SPARE = 8  # a first list has k rows, one spare, and one more for every so many
GROWTH = 4  # each round's lists are this many times longer
LONG_LIST = 1 / 32  # a list with this share of the rows suggests that the sketch is too coarse
COPIES_COST = 1 / 16  # looking for copies takes as long as measuring this share of the rows
HOPELESS = 16  # a round is dropped once its failures outnumber twice its successes by this many
TRIAL_BLOCKS = 32  # that is judged on the first so many blocks

Round = tuple[Sketch | None, int]  # who makes the shortlists, if anyone, and how long they are


def unfilled(queries: int, k: int) -> Neighbors:
    return Neighbors(np.empty((queries, k)), np.empty((queries, k), np.intp))


class Part:
    """Prepared examples that are few enough to sketch at once."""

    def __init__(self, rows: Floats, metric: Metric, *, may_have_copies: bool = True) -> None:
        self.rows, self.metric, self.may_have_copies = rows, metric, may_have_copies
        self.searched = False
        self._shortlister: Sketch | None = None
        self._components: Components | None = None

    @property  # Python 3.11's cached_property has a lock, which a fork could leave held
    def shortlister(self) -> Sketch:
        if self._shortlister is None:
            self._shortlister = choose_shortlister(self.rows, self.metric)
        return self._shortlister

    def nearest(self, queries: Floats, k: int, advance: Advance) -> Neighbors:
        """Settle the queries, round by round. Unlike the rows, they have yet to be prepared."""
        rounds = self.rounds(len(queries), k)
        shortlister, first = next(rounds)
        found, settled = self.attempt(queries, k, shortlister, first, advance)
        may_have_copies = self.may_have_copies
        while not settled.all():
            pending = np.flatnonzero(~settled)
            shortlister, length = (None, k) if self.is_small(len(pending)) else next(rounds)
            is_costly = len(pending) * length > COPIES_COST * len(self.rows)
            if may_have_copies and length > GROWTH * (k + 2) and is_costly:
                # A second round is usual. More suggests ties, and copies are their usual cause.
                may_have_copies = False
                kept = self.without_spare_copies(k)
                if 2 * len(kept) < min(len(self.rows), PART_BYTES / queries[0].nbytes):
                    rest = Part(self.rows[kept], self.metric, may_have_copies=False)
                    distances, rows = rest.nearest(queries[pending], k, advance)
                    found.distances[pending], found.indices[pending] = distances, kept[rows]
                    break
            more, settled[pending] = self.attempt(queries[pending], k, shortlister, length, advance)
            found.distances[pending], found.indices[pending] = more
        return found

    def is_small(self, queries: int) -> bool:
        return self.gaps(queries, len(self.rows)) < SMALL_JOB

    def gaps(self, queries: int, rows: int) -> int:
        """The work of comparing so many queries with so many rows, and sorting them."""
        return queries * rows * (self.rows.shape[1] + GAPS_PER_SORT)

    def rounds(self, queries: int, k: int) -> Iterator[Round]:
        """Principal components if they pay, ever longer shortlists, and then the definition."""
        sketch_pays = not self.is_small(queries) and (queries > SKETCH_COST or self.searched)
        self.searched = True
        first = length = k + 1 + k // NEIGHBOURS_PER_SPARE
        shortlister = self.shortlister if sketch_pays and first < len(self.rows) / 2 else None
        if isinstance(shortlister, Product) and axes_pay(shortlister, queries, first):
            self._components = self._components or Components(self.rows, shortlister)
            yield self._components, first
        while shortlister and length < len(self.rows) / 2:
            if shortlister.coarse and length > max(first, LONG_LIST * len(self.rows)):
                shortlister, length = Direct(self.rows, self.metric), first  # start again
            yield shortlister, length
            length *= GROWTH
        yield None, len(self.rows)

    def attempt(
        self, queries: Floats, k: int, shortlister: Sketch | None, length: int, advance: Advance
    ) -> tuple[Neighbors, NDArray[np.bool_]]:
        """One round: the best neighbours found for each query, and whether they are settled."""
        if len(queries) == 1:  # there is nothing to share out
            found, settled = self.attempt_block(queries, k, shortlister, length)
            advance(int(settled[0]))
            return found, settled
        found, settled = unfilled(len(queries), k), np.zeros(len(queries), bool)
        setbacks: list[int] = []

        def task(block: slice) -> int:
            if shortlister and sum(setbacks[:TRIAL_BLOCKS]) > HOPELESS:
                return 0
            best, settled[block] = self.attempt_block(queries[block], k, shortlister, length)
            found.distances[block], found.indices[block] = best
            successes = int(np.count_nonzero(settled[block]))
            failures = len(best.indices) - successes
            setbacks.append(failures - 2 * successes)
            return successes

        size = min(TILE // length, GAPS_PER_TASK // (length * queries.shape[1]))
        if shortlister:
            size = min(size, shortlister.block_size(length))
        brief = self.gaps(len(queries), len(self.rows) + LISTED_COST * length) < BRIEF_ROUND
        if len(queries) > SHARED_QUERIES and not brief:
            size = min(size, len(queries) - 1)  # one block would leave BLAS's own threads spinning
        run(task, blocks(len(queries), size, even=True), advance, brief=brief)
        return found, settled

    def attempt_block(
        self, queries: Floats, k: int, shortlister: Sketch | None, length: int
    ) -> tuple[Neighbors, NDArray[np.bool_]]:
        """`attempt`, for as many queries as one thread takes at a time."""
        # Only now, so that no copy of them all is held. A task must not wait for other threads.
        queries = self.metric.prepare(queries, brief=True)
        if shortlister is None:
            best = by_definition(queries, self.rows, k, self.metric)
            settled = np.ones(len(queries), bool)
        else:
            listed, floor = shortlister.shortlist(queries, length)
            best = self.finish(queries, listed, k)
            settled = best.distances[:, -1] < floor
            best.distances[~settled] = np.inf  # these are no answers, so need no check
        check_near_zero(self.metric, queries, self.rows, best.distances, best.indices)
        return best, settled

    def finish(self, queries: Floats, listed: Indices, k: int) -> Neighbors:
        """The same definition, applied to each query's shortlist alone."""
        listed = np.sort(listed, axis=1)
        distances = self.metric.table(queries, self.rows, listed)
        return first_k(distances, listed, k)

    def without_spare_copies(self, k: int) -> Indices:
        """The rows that could be neighbours: of identical rows, only the first k can."""
        keys = self.rows.view(f"V{self.rows[0].nbytes}").ravel()  # each row as one run of bytes
        order = np.argsort(keys, kind="stable")
        earlier, later = order[:-k], order[k:]  # a row is spare if it equals the one k before it
        spare = np.zeros(len(keys), bool)
        for block in blocks(len(later), TILE // self.rows.shape[1]):
            spare[later[block]] = keys[later[block]] == keys[earlier[block]]
        return np.flatnonzero(~spare)
