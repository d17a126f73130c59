"""Finding neighbours. Chapter 9 explains how it is both fast and exact."""

from typing import Any

from knnlib.distances import Metric
from knnlib.inputs.arrays import as_comparable
from knnlib.inputs.options import check_k
from knnlib.search.exact import Neighbors, Searcher


def nearest(
    queries: Any, examples: Any, k: int, *, metric: str = "euclidean", p: float | None = None
) -> Neighbors:
    """The `k` examples nearest to each query, nearest first. See chapters 2 and 9.

    The answer is the first `k` rows of a stable sort of `pairwise_distances`, so of equal
    distances the earlier row comes first.

    >>> nearest([[0, 0]], [[3, 4], [0, 1], [1, 0]], k=2)
    Neighbors(distances=array([[1., 1.]]), indices=array([[1, 2]]))
    """
    measure = Metric.named(metric, p)
    queries, examples = as_comparable(queries, examples, ("queries", "examples"))
    k = check_k(k, len(examples))
    measure.check(queries, "queries")
    measure.check(examples, "examples")
    return Searcher(examples, measure).nearest(queries, k)
