"""Searching any number of examples in bounded memory: one part, and one batch, at a time."""

from collections.abc import Sequence

import numpy as np

from knnlib.display.progress import progress, unseen
from knnlib.distances import Metric
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.limits import check_memory
from knnlib.neighbours import Neighbors, first_k
from knnlib.search.blocks import blocks
from knnlib.search.exact import PART_BYTES, Part, unfilled
from knnlib.search.shortlists import tree_pays
from knnlib.search.sketch import sketch_width

PART_ROWS = 2**18  # so that a block of queries' scores for a part stays small
TREE_FACTOR = 8  # a tree keeps no score for each row, so its parts may be this many times larger
BRIEF_JOB = 50_000_000  # fewer gaps than this need no batches and no progress bar
GAPS_PER_NEIGHBOUR = 100  # what returning one neighbour costs
BATCH_CELLS = 2**20  # neighbours held for a batch of queries, or a quarter of their coordinates
FEW_COLUMNS = 8  # up to here a tree may be used, which likes its queries in order


class Searcher:
    """Checked examples, ready for search. They are `prepared` if `Metric.prepare` has seen them."""

    def __init__(self, examples: Floats, metric: Metric, *, prepared: bool = False) -> None:
        self.examples, self.metric, self.prepared = examples, metric, prepared
        width = sketch_width(examples, metric)
        row_bytes = width * np.float32().itemsize
        if metric.name == "cosine" and not prepared:
            row_bytes += examples[0].nbytes
        has_tree = tree_pays(PART_ROWS // TREE_FACTOR, width, metric)
        most_rows = PART_ROWS * TREE_FACTOR if has_tree else PART_ROWS
        self.spans = blocks(len(examples), min(most_rows, PART_BYTES // row_bytes))
        self.can_keep = len(examples) * row_bytes <= PART_BYTES
        self.kept: dict[int, Part] = {}

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "kept": {}}  # a pickle need not hold what can be rebuilt

    def nearest(self, queries: Floats, k: int) -> Neighbors:
        """The k nearest examples to each checked query."""
        work = len(queries) * (self.examples.size + GAPS_PER_NEIGHBOUR * k)
        if len(self.spans) == 1 and work < BRIEF_JOB:
            return self.part(self.spans[0]).nearest(queries, k, unseen)
        check_memory(len(queries), k, bytes_each=16)
        best, batches = unfilled(len(queries), k), _batches(queries, k)
        with progress(len(queries) * len(self.spans), "Searching") as advance:
            for span in self.spans:
                part = self.part(span)
                for batch in batches:
                    found = part.nearest(queries[batch], min(k, len(part.rows)), advance)
                    if span.start:  # earlier rows go on the left, where they win ties
                        known = min(k, span.start)
                        distances = np.hstack([best.distances[batch, :known], found.distances])
                        rows = np.hstack([best.indices[batch, :known], found.indices + span.start])
                        found = first_k(distances, rows, k)
                    width = found.indices.shape[1]
                    best.distances[batch, :width], best.indices[batch, :width] = found
                del part  # before the next one is sketched
        return best

    def part(self, span: slice) -> Part:
        if span.start in self.kept:
            return self.kept[span.start]
        rows = self.examples[span]
        part = Part(rows if self.prepared else self.metric.prepare(rows), self.metric)
        return self.kept.setdefault(span.start, part) if self.can_keep else part


def _batches(queries: Floats, k: int) -> Sequence[slice | Indices]:
    width = queries.shape[1]
    batches = blocks(len(queries), BATCH_CELLS // max(k, width // 4))
    if width > FEW_COLUMNS:
        return batches
    order = queries[:, 0].argsort()
    return [order[batch] for batch in batches]
