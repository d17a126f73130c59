"""From neighbours to an answer: weights, the vote and its tie rule, the mean. Chapters 6 and 7."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, Indices

Weighting = str | Callable[[Floats], Any]

# Totals within this share of the highest are tied: 1/6 + 1/6 + 1/6 must not lose to 1/2.
TIE_TOLERANCE = 1e-9


def distance_weights(distances: Floats, weights: Weighting) -> Floats:
    """What each neighbour's distance makes its vote worth."""
    if not callable(weights) and weights == "uniform":
        return np.ones(distances.shape)
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        if not callable(weights):
            # 1/d, relative to the nearest so that it cannot overflow. Exact matches share the vote.
            nearest = distances[:, :1]
            return np.where(distances == nearest, 1.0, nearest / distances)
        given = np.asarray(weights(distances.copy()), dtype=np.float64)
    if given.shape != distances.shape:
        raise ValueError(f"weights must return the shape {distances.shape}, not {given.shape}.")
    if (wrong := ~(given >= 0)).any():
        raise ValueError(
            f"weights returned {given[wrong][0]} for the distance {distances[wrong][0]:g}, "
            "but a weight must be 0 or more."
        )
    highest = given.max(axis=1, keepdims=True)
    if (silent := highest[:, 0] == 0).any():
        raise ValueError(
            "weights returned 0 for all the neighbours of a query, so nobody votes. The nearest "
            f"is at the distance {distances[silent][0, 0]:g}."
        )
    with np.errstate(invalid="ignore"):  # infinite weights share the vote, as under 1/d
        return np.where(given == highest, 1.0, given / highest)


def tallies(codes: Indices, weights: Floats, classes: int, ks: Sequence[int]) -> Iterator[Floats]:
    """Each class's total among the first k neighbours, for each k of a rising sequence.

    One array is updated in place, so many values of k cost little more than the largest.
    """
    totals = np.zeros((classes, len(codes)))  # class by class, which numpy compares fastest
    cells = codes * np.intp(len(codes)) + np.arange(len(codes))[:, None]
    for done, k in zip([0, *ks], ks, strict=False):
        np.add.at(totals.ravel(), cells[:, done:k].ravel(), weights[:, done:k].ravel())
        yield totals.T


def leaders(totals: Floats) -> Any:
    """Which classes have the highest total, or are tied with it."""
    return totals >= totals.max(axis=1, keepdims=True) * (1 - TIE_TOLERANCE)


def winners(totals: Floats, codes: Indices, weights: Floats, ties: str) -> Indices:
    """The class with the highest total. A tie goes to the nearest member or the smallest label."""
    leading = leaders(totals)
    best: Indices = leading.argmax(axis=1)
    if ties == "nearest" and np.count_nonzero(leading) > len(leading):
        tied = (leading.sum(axis=1) > 1).nonzero()[0]
        members = leading[tied[:, None], codes[tied]] & (weights[tied] > 0)
        best[tied] = codes[tied, members.argmax(axis=1)]
    return best


def shares(totals: Floats, best: Indices) -> Floats:
    """Each class's share of the vote. The winner of a tie gets one floating-point step more."""
    leading = leaders(totals)
    level = np.where(leading, totals.max(axis=1, keepdims=True), totals)
    result: Floats = level / level.sum(axis=1, keepdims=True)
    tied = np.flatnonzero(leading.sum(axis=1) > 1)
    result[tied, best[tied]] = np.nextafter(result[tied, best[tied]], 1)
    return result


def means(values: Floats, weights: Floats, ks: Sequence[int]) -> Floats:
    """The weighted mean of the first k neighbours' values: one row for each k."""
    at = np.asarray(ks) - 1
    return (np.cumsum(values * weights, axis=1)[:, at] / np.cumsum(weights, axis=1)[:, at]).T
