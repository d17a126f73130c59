"""Steps 4 and 5: count the neighbours' labels, and answer. Chapters 6 and 7.

`indices` and `votes` have a row for each query, and say who its neighbours are and what each one's
vote is worth. `ks` is a rising sequence of values of k, which are all answered in one go.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.labels import Labels, encode
from knnlib.inputs.weights import as_vote_weights

Weighting = str | Callable[[Floats], Any]

# Totals within this share of the highest are tied: 1/6 + 1/6 + 1/6 must not lose to 1/2.
TIE_TOLERANCE = 1e-9


def distance_weights(distances: Floats, weighting: Weighting) -> Floats:
    """What each neighbour's distance makes its vote worth, as a share of the heaviest vote."""
    if not callable(weighting) and weighting == "uniform":
        return np.ones(distances.shape)
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        if not callable(weighting):  # 1/d. Exact matches share the whole vote.
            nearest = distances[:, :1]
            return np.where(distances == nearest, 1.0, nearest / distances)
        given = as_vote_weights(weighting(distances.copy()), distances)
        highest = given.max(axis=1, keepdims=True)
        return np.where(given == highest, 1.0, given / highest)  # infinite weights share it too


class Vote:
    """The rule for classes: the one with the highest total wins."""

    def __init__(self, labels: Labels, ties: str) -> None:
        self.classes, self.codes = encode(labels)
        self.ties = ties
        self.totals_per_query = len(self.classes)

    def answers(self, indices: Indices, votes: Floats, ks: Sequence[int]) -> Labels:
        """The winning class: a row for each k, and a column for each query."""
        codes = self.codes[indices]
        winners = [
            self.winners(totals, codes[:, :k], votes[:, :k])
            for k, totals in zip(ks, self.count(codes, votes, ks), strict=True)
        ]
        return self.classes[np.array(winners)]

    def count(self, codes: Indices, votes: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        """Step 4. A `Counter` for every query at once: one array, which grows from k to k."""
        queries = len(codes)
        totals = np.zeros((len(self.classes), queries))  # by class, which numpy compares fastest
        cells = codes * queries + np.arange(queries)[:, None]  # where in `totals` each vote goes
        counted = 0
        for k in ks:
            np.add.at(totals.ravel(), cells[:, counted:k].ravel(), votes[:, counted:k].ravel())
            counted = k
            yield totals.T

    def winners(self, totals: Floats, codes: Indices, votes: Floats) -> Indices:
        """Step 5. The highest total. A tie goes to the nearest member, or the smallest label."""
        leading = _leaders(totals)
        best = leading.argmax(axis=1)  # the first leader, which has the smallest label
        some_are_tied = np.count_nonzero(leading) > len(leading)
        if self.ties == "nearest" and some_are_tied:
            tied = np.flatnonzero(leading.sum(axis=1) > 1)
            backs_a_leader = leading[tied[:, None], codes[tied]] & (votes[tied] > 0)
            best[tied] = codes[tied, backs_a_leader.argmax(axis=1)]
        return best

    def shares(self, indices: Indices, votes: Floats) -> Floats:
        """Each class's share of the vote. The winner of a tie gets one floating-point step more."""
        codes = self.codes[indices]
        (totals,) = self.count(codes, votes, [codes.shape[1]])
        leading = _leaders(totals)
        level = np.where(leading, totals.max(axis=1, keepdims=True), totals)
        shares = level / level.sum(axis=1, keepdims=True)
        tied = np.flatnonzero(leading.sum(axis=1) > 1)
        best = self.winners(totals, codes, votes)[tied]
        shares[tied, best] = np.nextafter(shares[tied, best], 1)
        return shares


def _leaders(totals: Floats) -> Any:
    """Which classes have the highest total, or are tied with it."""
    return totals >= totals.max(axis=1, keepdims=True) * (1 - TIE_TOLERANCE)


class Mean:
    """The rule for numbers: steps 4 and 5 become a weighted mean."""

    totals_per_query = 1

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def answers(self, indices: Indices, votes: Floats, ks: Sequence[int]) -> Labels:
        """The mean of the first k labels: a row for each k, and a column for each query."""
        last = np.asarray(ks) - 1
        totals = np.cumsum(self.labels[indices] * votes, axis=1)[:, last]
        return (totals / np.cumsum(votes, axis=1)[:, last]).T
