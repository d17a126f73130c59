"""The number that a report goes by, and how sure it is. docs/evaluate.md gives the coverage."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.labels import Labels, encode
from knnlib.metrics import Interval, rmse, share_wrong, wilson

Z = 1.96  # a 95% interval reaches this many standard errors each way
STUDENT = [4.0, 2.8, 2.37, Z]  # as a polynomial in 1/degrees of freedom, nearly Student's t
# These two were set by simulation.
SHARED_TRAINING = 1.5  # folds share their training rows, which multiplies a variance by this
LONG_TAIL = 3  # further standard errors upwards, for each unit of skewness in a mean of squares


@dataclass(frozen=True)
class Measure:
    """The RMSE, the error rate or the balanced error."""

    regress: bool
    balanced: bool

    @property
    def name(self) -> str:
        if self.regress:
            return "RMSE"
        return "balanced error" if self.balanced else "error rate"

    def __call__(self, truth: Labels, predicted: Labels) -> float:
        if self.regress:
            return rmse(truth, predicted)
        return share_wrong(truth, predicted, self.balanced)

    def sizes(self, truth: Labels, predicted: Labels) -> Floats:
        return abs(truth - predicted) if self.regress else (truth != predicted).astype(float)

    def weights(self, truth: Labels) -> Floats:
        """Each row's share of the measure."""
        if not self.balanced:
            return np.full(len(truth), 1 / len(truth))
        classes, codes = encode(truth)
        return 1 / len(classes) / np.bincount(codes)[codes]

    def interval(self, truth: Labels, predicted: Labels, groupings: list[Indices]) -> Interval:
        """The widest of the intervals across rows, and across the groups of each grouping."""
        error, weights = self(truth, predicted), self.weights(truth)
        if self.regress and error == 0:
            return Interval(0.0, 0.0)
        if not self.regress and error in (0, 1):  # with no spread to go by, count the families
            family_weights = np.bincount(groupings[0], weights)
            return wilson(error, float(1 / np.sum(family_weights**2)) / SHARED_TRAINING)
        losses = (self.sizes(truth, predicted) / error) ** (2 if self.regress else 1)
        deviations = weights * (losses - 1)
        totals = [np.bincount(each, deviations)[np.unique(each)] for each in groupings]
        spreads = [_standard_error(each) * SHARED_TRAINING**0.5 for each in [deviations, *totals]]
        spread = max(spreads)
        if not self.regress:  # Wilson's, for as many independent rows as would vary that much
            return wilson(error, (1 - error) / error / spread**2)
        skewness = max(np.sum(deviations**3), 0) / (np.sum(deviations**2) ** 1.5 or 1)
        reach = [-Z * spread, Z * spread + LONG_TAIL * skewness * spreads[0]]
        return Interval(*(error * np.sqrt(np.exp(reach))).tolist())


def _standard_error(deviations: Any) -> float:
    """Of their sum. If they are few it is widened, as far as Student's t is beyond Z."""
    freedom = max(len(deviations) - 1, 1)
    variance = np.sum(deviations**2) * len(deviations) / freedom
    return float(np.sqrt(variance) * np.polyval(STUDENT, 1 / freedom) / Z)
