"""The number that a report goes by, and how sure it is."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.labels import Labels
from knnlib.metrics import rmse, wilson

Z = 1.96  # a 95% interval reaches this many standard errors each way
SHARED_TRAINING = 1.3  # the folds share training rows, so an error varies this much more (squared)
SKEWED = 0.3  # a mean with more skewness than this rests on a few large errors


@dataclass(frozen=True)
class Measure:
    """The RMSE, the error rate or the balanced error. Classes are given as codes."""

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
        return float(np.average(truth != predicted, weights=self.weights(truth)))

    def sizes(self, truth: Labels, predicted: Labels) -> Floats:
        return abs(truth - predicted) if self.regress else (truth != predicted).astype(float)

    def weights(self, truth: Labels) -> Floats:
        return len(truth) / np.bincount(truth)[truth] if self.balanced else np.ones(len(truth))

    def interval(
        self, truth: Labels, predicted: Labels, families: Indices, units: list[Indices]
    ) -> tuple[float, float, bool]:
        """The ends of a 95% interval, and whether the errors are skewed.

        It is taken across `units`, whose errors go together, but is no narrower than across rows.
        """
        error, weights = self(truth, predicted), self.weights(truth)
        weights /= weights.sum()
        if error == 0:  # no spread to go by, so count the families, as Kish does
            count = float(1 / np.sum(np.bincount(families, weights) ** 2) / SHARED_TRAINING)
            return 0.0, 0.0 if self.regress else wilson(0, count).high, False
        sizes = self.sizes(truth, predicted) / error
        shares = weights * ((sizes**2 if self.regress else sizes) - 1)
        totals = [np.bincount(np.unique(each, return_inverse=True)[1], shares) for each in units]
        spread = max(map(_standard_error, [shares, *totals])) * SHARED_TRAINING**0.5
        if not self.regress:
            count = (1 - error) / error / spread**2 if error < 1 else float(len(totals[0]))
            return *wilson(error, count), False
        skew = max(float(np.sum(shares**3) / (np.sum(shares**2) ** 1.5 or 1)), 0)
        up = Z + skew * (2 * Z**2 + 1) / 6 * K
        low, high = error * np.exp(np.array([-Z, up]) * spread / 2)
        return float(low), float(high), skew > SKEWED


K = 1


def _standard_error(shares: Any) -> float:
    """Of a sum of deviations. With few of them it is widened, as Student's t is beyond Z."""
    freedom = len(shares) - 1
    t = Z + 2.37 / freedom + 2.8 / freedom**2 + 4 / freedom**3
    return float(np.sqrt(np.sum(shares**2) * len(shares) / freedom) * t / Z)
