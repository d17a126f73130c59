"""A weight for each column's gap, applied so that rounding breaks as few ties as it can.

Gaps of 1, 2, 3 and of 3, 2, 1 add up alike, but their sixths may not. So the columns that share a
weight are added up first, and weighted afterwards. If all share one, it waits until after sorting.
"""

import math
from collections.abc import Callable

import numpy as np

from knnlib.inputs.arrays import Floats, Indices

ORDINARY = 2.0**64  # amounts from 1/this to this can wait, with no risk of a square out of range


class ColumnWeights:
    """Each column's gap is multiplied, or divided, by its amount.

    Both are needed to keep whole numbers whole: in float64, 49 / 49 is 1, but 49 * (1 / 49) is not.
    """

    def __init__(self, amounts: Floats, apply: np.ufunc) -> None:
        self.apply = apply
        used = (amounts > 0) & (amounts < np.inf)
        values, counts = np.unique(amounts[used], return_counts=True)
        self.common = 1.0
        self.groups: list[tuple[Indices, float]] = []
        if len(values) == 1:
            self.common = values[0] if 1 / ORDINARY < values[0] < ORDINARY else _mantissa(values[0])
        elif (counts > 1).any():
            shared = values[counts > 1]
            self.groups = [(np.flatnonzero(amounts == value), _mantissa(value)) for value in shared]
            if (alone := used & ~np.isin(amounts, shared)).any():
                self.groups.append((np.flatnonzero(alone), 1.0))
        self.amounts = amounts / self.common
        self.at_once = self.amounts.copy()  # for a shared weight, a power of two: no rounding
        for columns, later in self.groups:
            self.at_once[columns] /= later
        self.are_all_one = bool((self.amounts == 1).all())

    def weighted(self, values: Floats) -> Floats:
        """Each column with its whole weight, but for the common factor."""
        with np.errstate(over="ignore"):
            return values if self.are_all_one else self.apply(values, self.amounts)

    def before_adding(self, gaps: Floats) -> None:
        """Give the gaps, in place, that part of their weights which need not wait."""
        if not self.are_all_one:
            self.apply(gaps, self.at_once, out=gaps)

    def totals(self, terms: Floats, total: Callable[[Floats], Floats], power: int) -> list[Floats]:
        """Each group's total, with the weight that waited. `terms` are gaps to this `power`."""
        if not self.groups:
            return [total(terms)]
        return [
            self.apply(total(terms.take(columns, axis=-1)), later**power)
            for columns, later in self.groups
        ]

    def after_sorting(self, distances: Floats) -> Floats:
        """The distances with the common factor, which could have rounded unequal ones together."""
        return distances if self.common == 1 else self.apply(distances, self.common)


def _mantissa(amount: float) -> float:
    """What is left of `amount` when a power of two is taken out: from 0.5 to 1."""
    return math.frexp(amount)[0]


UNWEIGHTED = ColumnWeights(np.ones(1), np.multiply)
