"""How good predictions are, and how sure that is. Chapters 4, 6 and 7."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from knnlib.display import Displayed, Piece, Table, as_text
from knnlib.inputs.arrays import Floats, Indices, as_numbers
from knnlib.inputs.labels import Labels, as_labels, as_paired, as_paired_classes, encode
from knnlib.inputs.limits import check_memory
from knnlib.inputs.values import is_number

CORNER = "truth / predicted"  # what a confusion matrix has down its side, and along its top


class Interval(NamedTuple):
    """The two ends of a confidence interval."""

    low: float
    high: float


@dataclass(frozen=True, repr=False, eq=False)
class ConfusionMatrix(Displayed):
    """`counts[i, j]` is how often the truth was `labels[i]` and the prediction `labels[j]`."""

    labels: list[Any]
    counts: Indices

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.counts, dtype=dtype, copy=copy)

    def __getitem__(self, at: Any) -> Any:
        return self.counts[at]

    def _parts(self) -> Iterator[Piece]:
        rows = zip(self.labels, self.counts.tolist(), strict=True)
        yield Table([CORNER, *self.labels], [[as_text(c), *row] for c, row in rows])


def error_rate(y_true: Any, y_pred: Any, *, balanced: bool = False) -> float:
    """Wrong answers over all answers. See chapter 4.

    If `balanced`, it is the mean of the true classes' own error rates. See chapter 6.

    >>> error_rate(["a", "a", "a", "b"], ["a", "a", "a", "a"])
    0.25
    """
    return share_wrong(*as_paired_classes(y_true, y_pred), balanced)


def share_wrong(truth: Labels, predicted: Labels, balanced: bool = False) -> float:
    """The same, for labels that have been checked."""
    mistakes = truth != predicted
    if not balanced:
        return float(mistakes.mean())
    codes = encode(truth)[1]
    return float((np.bincount(codes, mistakes) / np.bincount(codes)).mean())


def error_interval(y_true: Any, y_pred: Any, *, confidence: float = 0.95) -> Interval:
    """Wilson's interval for the error rate, if the rows are independent. See chapter 4.

    >>> [round(end, 3) for end in error_interval([0] * 86, [0] * 84 + [1] * 2)]
    [0.006, 0.081]
    """
    return wilson(error_rate(y_true, y_pred), len(y_true), confidence)


def wilson(rate: float, n: float, confidence: float = 0.95) -> Interval:
    """The true rates from which a `rate` seen in `n` trials would be no surprise."""
    if not is_number(confidence) or not 0 < confidence < 1:
        raise ValueError(f"confidence must be between 0 and 1, but it is {confidence!r}.")
    z2 = NormalDist().inv_cdf((1 + confidence) / 2) ** 2
    centre = (n * rate + z2 / 2) / (n + z2)
    half = (z2 * (n * rate * (1 - rate) + z2 / 4)) ** 0.5 / (n + z2)
    return Interval(centre - half if rate > 0 else 0.0, centre + half if rate < 1 else 1.0)


def confusion_matrix(y_true: Any, y_pred: Any, *, labels: Any = None) -> ConfusionMatrix:
    """Counts of each pair of truth (rows) and prediction (columns). See chapter 4.

    `labels` gives the order, and must name every label that occurs.

    >>> confusion_matrix(["a", "a", "b"], ["a", "b", "b"])
    truth / predicted  a  b
    a                  1  1
    b                  0  1
    """
    found, codes = encode(np.concatenate(as_paired(y_true, y_pred)))
    order = found.tolist() if labels is None else as_labels(labels, "labels").tolist()
    place = {label: at for at, label in enumerate(order)}
    if len(place) < len(order) or not place.keys() >= set(found.tolist()):
        raise ValueError(f"labels must name each of {found.tolist()} once, but it is {order}.")
    check_memory(len(order), len(order), bytes_each=8)
    places = np.array([place[label] for label in found.tolist()])
    truth, predicted = places[codes].reshape(2, -1)
    counts = np.bincount(truth * len(order) + predicted, minlength=len(order) ** 2)
    return ConfusionMatrix(order, counts.reshape(len(order), -1))


def rmse(y_true: Any, y_pred: Any) -> float:
    """The root of the mean squared error, in the target's own units. See chapter 7.

    >>> rmse([1, 1], [4, -2])
    3.0
    """
    truth, predicted = as_paired(y_true, y_pred)
    errors = as_numbers(truth, "y_true") - as_numbers(predicted, "y_pred")
    unit = abs(errors).max() or 1  # so that the squares neither overflow nor underflow
    return float(unit * np.sqrt(np.mean((errors / unit) ** 2)))


def r_squared(truth: Floats, predicted: Floats, weights: Floats) -> float:
    """1 minus the squared error as a share of that of always answering the mean."""
    counted = weights > 0
    unit = np.ptp(truth[counted])
    if unit == 0:  # the mean is perfect, so only a perfect answer scores
        return float(np.allclose(truth[counted], predicted[counted], rtol=1e-12, atol=0))
    mean = np.average(truth, weights=weights)
    error = np.average(((truth - predicted) / unit) ** 2, weights=weights)
    baseline = np.average(((truth - mean) / unit) ** 2, weights=weights)
    return float(1 - error / baseline)
