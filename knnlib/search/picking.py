"""Picking a few places for each query out of a table of scores, and ranking only those."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnlib.inputs.arrays import Indices, Mask

LARGEST_HAND = 256  # a power of two. numpy searches a hand of this size at nearly full speed
HANDS_PER_PICK = 1.5  # with fewer, too many low scores would share a hand
RUN = 8  # places that share one copy of their query. Longer runs would be more often part empty
EMPTY = -1  # what fills out a query's last run


class Scored(NamedTuple):
    """Runs of `places`, with their `scores`, and the query that asked for each run."""

    askers: Indices
    places: Indices
    scores: NDArray[Any]


def low_in_hands(scores: NDArray[Any], filled: int, count: int) -> Indices:
    """Where `count` of each query's low scores are: cut them into hands, and take the best of each.

    It is far quicker than `lowest`, and nearly as good if the places are shuffled. Their number
    must be a multiple of `LARGEST_HAND`. Those after the first `filled` must be infinite.
    """
    hand = 2 ** int(np.log2(np.clip(filled / (HANDS_PER_PICK * count), 1, LARGEST_HAND)))
    hands = scores.reshape(len(scores), -1, hand)
    best = hands.argmin(axis=2) + np.arange(0, scores.shape[1], hand)
    ranks = np.take_along_axis(scores, best, axis=1).argsort()
    return np.take_along_axis(best, ranks[:, : min(count, filled)], axis=1)


def in_runs(marked: Mask) -> tuple[Indices, Indices]:
    """Each query's marked places, cut into runs: who asks for each run, and its places."""
    queries, places = np.divmod(np.flatnonzero(marked), marked.shape[1])
    counts = np.bincount(queries, minlength=len(marked))
    missing = -counts % RUN  # from each query's last run
    runs = np.insert(places, counts.cumsum().repeat(missing), EMPTY).reshape(-1, RUN)
    return np.arange(len(marked)).repeat((counts + missing) // RUN), runs


def lowest_in_runs(
    parts: list[Scored], ceilings: NDArray[Any], length: int
) -> tuple[Indices, NDArray[Any]]:
    """`lowest`, where each query has at least `length` scores no higher than its ceiling."""
    low = []
    for askers, places, scores in parts:
        run, at = np.nonzero((scores <= ceilings[askers, None]) & (places != EMPTY))
        low.append((askers[run], places[run, at], scores[run, at]))
    queries, places, scores = map(np.concatenate, zip(*low, strict=True))
    by_score = scores.argsort()
    queries = queries.astype(np.min_scalar_type(len(ceilings)))  # a small type is sorted soonest
    ranked = by_score[queries[by_score].argsort(kind="stable")]  # by query, and then by score
    starts = np.searchsorted(queries[ranked], np.arange(len(ceilings)))
    best = ranked[starts[:, None] + np.arange(length)]
    return places[best], scores[best[:, -1]]
