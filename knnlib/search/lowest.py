"""Picking the few lowest of many scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib.inputs.arrays import Indices

FEW = 24  # up to this many, taking out minima one by one beats a partition
FEW_ROWS = 8  # but not for fewer rows of scores than this
ONE_BY_ONE_GAIN = 3  # it is cheaper for each score, which calls for smaller groups
SHALLOWEST = 3  # smaller groups save less than dealing them costs
MANY_SCORES = 2**14  # and so do groups of any size, among fewer scores


def lowest(scores: NDArray[Any], length: int) -> tuple[Indices, NDArray[Any]]:
    """Where each row's `length` lowest scores are, and the highest of them. May spoil them.

    Minima are much cheaper than a partition. So long rows are dealt into groups, of which the
    `length` with the lowest minima are sure to hold `length` lowest scores.
    """
    rows, count = scores.shape
    each = np.arange(rows)
    gain = ONE_BY_ONE_GAIN if length <= FEW else 1
    depth = int((count / length / gain) ** 0.5)  # the size of a group
    if depth >= SHALLOWEST and min(rows, length) * count > MANY_SCORES:
        minima = scores[:, : count - count % depth].reshape(rows, depth, -1).min(axis=1)
        groups, _ = lowest(minima, length)
        columns = members(groups, depth, count)
        among, last = lowest(scores.take(columns + count * each[:, None]), length)
        return columns[each[:, None], among], last
    if rows == 1 and length <= FEW:
        return lowest_of_one(scores[0], length)
    if length > FEW and scores.dtype.kind == "f":  # values are partitioned sooner than places
        last = np.partition(scores, length - 1, axis=1)[:, length - 1]
        places = np.flatnonzero(scores <= last[:, None])
        if len(places) == rows * length and not np.isnan(last).any():  # no score ties with a last
            return places.reshape(rows, length) - count * each[:, None], last
    if length > FEW or rows < FEW_ROWS:
        listed = scores.argpartition(length - 1, axis=1)[:, :length]
        return listed, scores[each, listed[:, -1]]
    listed = np.empty((length, rows), np.intp)
    taken = highest(scores)
    for place in listed[:-1]:
        scores[each, scores.argmin(axis=1, out=place)] = taken
    return listed.T, scores[each, scores.argmin(axis=1, out=listed[-1])]


def lowest_of_one(scores: NDArray[Any], length: int) -> tuple[Indices, NDArray[Any]]:
    """`lowest` for a single query, which is spared the cost of indexing with arrays."""
    listed, taken = [], highest(scores)
    for _ in range(length):
        place = scores.argmin()
        listed.append(place)
        last, scores[place] = scores[place], taken
    return np.array([listed]), np.array([last])


def highest(scores: NDArray[Any]) -> float:
    """The highest score that there could be, which marks one as taken."""
    return np.inf if scores.dtype.kind == "f" else np.iinfo(scores.dtype).max


def members(groups: Indices, depth: int, count: int) -> Indices:
    """These groups' members, when `count` are dealt `depth` to a group, and those left over."""
    dealt = groups[:, None] + count // depth * np.arange(depth)[:, None]
    left_over = np.tile(np.arange(count - count % depth, count), (len(groups), 1))
    return np.hstack([dealt.reshape(len(groups), -1), left_over])
