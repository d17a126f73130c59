"""The exact search: a cheap shortlist, then the definition.

A shortlist comes with a *floor*: a distance that no example left off the list can be under. The
listed examples are measured by the definition. If the k-th of them is nearer than the floor, no
other example can beat it or tie with it, and the query is settled. If not, the query asks for a
longer list, and in the end for every example. So a shortlist decides the time, never the answer.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnlib.display.progress import Advance, progress, unseen
from knnlib.distances import TILE, Metric
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.limits import check_memory
from knnlib.search.blocks import blocks
from knnlib.search.shortlists import (
    Direct,
    Shortlister,
    choose_shortlister,
    sketch_width,
    tree_pays,
)
from knnlib.search.threads import run

PART_BYTES = 2**27  # the most that is derived from the examples at one time
PART_ROWS = 2**18  # a tree, which keeps no score for each row, may take eight times as many
BRIEF_JOB = 50_000_000  # fewer differences than this need no batches and no progress bar


class Neighbors(NamedTuple):
    """Distances to the neighbours and their row numbers: one row for each query, nearest first."""

    distances: Floats
    indices: Indices


def first_k(distances: Floats, indices: Indices, k: int) -> Neighbors:
    """The k smallest of each row of distances. Of equal ones, the leftmost comes first."""
    order = np.argsort(distances, axis=1, kind="stable")[:, :k]
    rows = np.arange(len(order))[:, None]
    return Neighbors(distances[rows, order], indices[rows, order])


def unfilled(queries: int, k: int) -> Neighbors:
    return Neighbors(np.empty((queries, k)), np.empty((queries, k), np.intp))


class Searcher:
    """Validated examples, ready for search. Many examples are searched one part at a time."""

    def __init__(self, examples: Floats, metric: Metric, *, prepared: bool = False) -> None:
        self.examples, self.metric, self.prepared = examples, metric, prepared
        width = sketch_width(examples, metric)
        row_bytes = width * (12 if metric.name == "cosine" and not prepared else 4)
        most = PART_ROWS * (8 if tree_pays(PART_ROWS // 8, width, metric) else 1)
        self.spans = blocks(len(examples), min(most, PART_BYTES // row_bytes))
        self.can_keep = len(examples) * row_bytes <= PART_BYTES
        self.kept: dict[int, Part] = {}

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "kept": {}}  # a pickle need not hold what can be rebuilt

    def nearest(self, queries: Floats, k: int) -> Neighbors:
        """The k nearest examples to each validated query."""
        queries = self.metric.prepare(queries)
        if len(self.spans) == 1 and len(queries) * (self.examples.size + 100 * k) < BRIEF_JOB:
            return self.part(self.spans[0]).nearest(queries, k, unseen)
        check_memory(len(queries), k, 16)
        best = unfilled(len(queries), k)
        # A tree is much quicker when one query visits the same boxes as the last.
        order = queries[:, 0].argsort() if queries.shape[1] <= 8 else np.arange(len(queries))
        size = 2**20 // max(k, queries.shape[1] // 4)
        with progress(len(queries) * len(self.spans), "Searching") as advance:
            for span in self.spans:
                part = self.part(span)
                for batch in (order[block] for block in blocks(len(queries), size)):
                    found = part.nearest(queries[batch], min(k, len(part.rows)), advance)
                    if span.start:  # earlier rows go on the left, where they win ties
                        known = min(k, span.start)
                        distances = np.hstack([best.distances[batch, :known], found.distances])
                        rows = np.hstack([best.indices[batch, :known], found.indices + span.start])
                        found = first_k(distances, rows, k)
                    width = found.indices.shape[1]
                    best.distances[batch, :width], best.indices[batch, :width] = found
                del part
        return best

    def part(self, span: slice) -> "Part":
        if span.start in self.kept:
            return self.kept[span.start]
        rows = self.examples[span]
        part = Part(rows if self.prepared else self.metric.prepare(rows), self.metric)
        return self.kept.setdefault(span.start, part) if self.can_keep else part


class Part:
    """Prepared examples that are few enough to sketch at once."""

    def __init__(self, rows: Floats, metric: Metric) -> None:
        self.rows, self.metric = rows, metric
        self.searched = False

    @cached_property
    def shortlister(self) -> Shortlister:
        return choose_shortlister(self.rows, self.metric)

    def is_small(self, queries: int) -> bool:
        """Whether the plain search is quickest. Sorting a row costs about 40 differences."""
        return queries * len(self.rows) * (self.rows.shape[1] + 40) < 100_000

    def rounds(self, queries: int, k: int) -> Iterator[tuple[Shortlister | None, int]]:
        """Who makes each round's shortlists, and how long they are. The last round has none."""
        count, first = len(self.rows), k + 1 + k // 8
        # A sketch costs as much as a few plain searches, so it waits until it will pay.
        worth_it = not self.is_small(queries) and (queries > 2 or self.searched)
        self.searched = True
        lengths = [first << 2 * n for n in range(12) if worth_it and first << 2 * n < count / 2]
        for length in lengths:
            if length > max(first, count / 32) and self.shortlister.coarse:
                # Perhaps the sketch is to blame, as when clusters lie very far apart.
                yield from product([Direct(self.rows, self.metric)], lengths)
                break
            yield self.shortlister, length
        yield None, count

    def nearest(self, queries: Floats, k: int, advance: Advance, *, thin: bool = True) -> Neighbors:
        """Settle the queries, round by round."""
        rounds = self.rounds(len(queries), k)
        found, settled = self.attempt(queries, k, *next(rounds), advance)
        while not settled.all():
            pending = np.flatnonzero(~settled)
            shortlister, length = (None, k) if self.is_small(len(pending)) else next(rounds)
            if thin and length > 4 * k + 8 and len(pending) * length * 16 > len(self.rows):
                thin, kept = False, self.without_spare_copies(k)
                if 2 * len(kept) < min(len(self.rows), PART_BYTES / queries[0].nbytes):
                    rest = Part(self.rows[kept], self.metric)
                    distances, rows = rest.nearest(queries[pending], k, advance, thin=False)
                    found.distances[pending], found.indices[pending] = distances, kept[rows]
                    break
            more, settled[pending] = self.attempt(queries[pending], k, shortlister, length, advance)
            found.distances[pending], found.indices[pending] = more
        self.metric.check_gaps(queries, self.rows, *found)
        return found

    def attempt(
        self,
        queries: Floats,
        k: int,
        shortlister: Shortlister | None,
        length: int,
        advance: Advance,
    ) -> tuple[Neighbors, NDArray[np.bool_]]:
        """One round: the best neighbours found for each query, and whether they are settled."""
        found, settled = unfilled(len(queries), k), np.zeros(len(queries), bool)
        outcomes: list[tuple[int, int]] = []

        def task(block: slice) -> int:
            if shortlister is None:
                best, settled[block] = self.plain(queries[block], k), True
            elif sum(3 * good - tried for good, tried in outcomes[:32]) < -16:
                return 0  # the first blocks mostly failed, so spare the others this round
            else:
                listed, floor = shortlister.shortlist(queries[block], length)
                best = self.finish(queries[block], listed, k)
                settled[block] = best.distances[:, -1] < floor
            found.distances[block], found.indices[block] = best
            outcomes.append((good := int(np.count_nonzero(settled[block])), len(best.indices)))
            return good

        size = min(2**17 // length, 2**25 // (length * queries.shape[1]))
        size = min(size, shortlister.block_size(length)) if shortlister else size
        run(task, blocks(len(queries), size, even=True), advance)
        return found, settled

    def plain(self, queries: Floats, k: int) -> Neighbors:
        """The definition of "nearest": measure every example, and sort stably."""
        distances = self.metric.table(queries, self.rows)
        everyone = np.broadcast_to(np.arange(len(self.rows)), distances.shape)
        return first_k(distances, everyone, k)

    def finish(self, queries: Floats, listed: Indices, k: int) -> Neighbors:
        """The same definition, applied to each query's shortlist alone."""
        listed = np.sort(listed, axis=1)
        distances = self.metric.table(queries, self.rows, listed)
        return first_k(distances, listed, k)

    def without_spare_copies(self, k: int) -> Indices:
        """The rows that could be neighbours: of identical rows, only the first k can."""
        keys = self.rows.view(f"V{self.rows[0].nbytes}").ravel()
        order = np.argsort(keys, kind="stable")
        spare = np.zeros(len(keys), bool)
        for block in blocks(len(keys) - k, TILE // self.rows.shape[1]):
            spare[order[k:][block]] = keys[order[k:][block]] == keys[order[block]]
        return np.flatnonzero(~spare)
