"""How good predictions are, and how sure that is. Chapters 4, 6 and 7."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from knnlib.display import Displayed, Table, as_text
from knnlib.inputs.arrays import Indices, as_numbers
from knnlib.inputs.labels import Labels, as_labels, encode, kind_of
from knnlib.inputs.limits import check_memory
from knnlib.inputs.values import is_number, plain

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

    def _parts(self) -> Iterator[str | Table]:
        rows = zip(self.labels, self.counts.tolist(), strict=True)
        yield Table([CORNER, *self.labels], [[as_text(c), *row] for c, row in rows])


def _paired(y_true: Any, y_pred: Any) -> tuple[Labels, Labels]:
    truth = as_labels(y_true, "y_true")
    predicted = as_labels(y_pred, "y_pred", len(truth))
    if len(truth) == 0:
        raise ValueError("y_true is empty: there is nothing to judge.")
    if kind_of(truth[0]) != kind_of(predicted[0]):
        raise TypeError(
            f"y_true holds labels like {plain(truth[0])!r}, but y_pred holds labels like "
            f"{plain(predicted[0])!r}, which can never be equal to them."
        )
    return truth, predicted


def wrong(y_true: Any, y_pred: Any) -> Any:
    """True for each prediction that is not the truth."""
    truth, predicted = _paired(y_true, y_pred)
    return truth != predicted


def error_rate(y_true: Any, y_pred: Any, *, balanced: bool = False) -> float:
    """Wrong answers over all answers. See chapter 4.

    If `balanced`, it is the mean of the true classes' own error rates. See chapter 6.

    >>> error_rate(["a", "a", "a", "b"], ["a", "a", "a", "a"])
    0.25
    """
    mistakes = wrong(y_true, y_pred)
    if not balanced:
        return float(mistakes.mean())
    codes = encode(as_labels(y_true, "y_true"))[1]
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
    found, codes = encode(np.concatenate(_paired(y_true, y_pred)))
    order = found.tolist() if labels is None else as_labels(labels, "labels").tolist()
    place = {label: at for at, label in enumerate(order)}
    if len(place) < len(order) or not place.keys() >= set(found.tolist()):
        raise ValueError(f"labels must name each of {found.tolist()} once, but it is {order}.")
    check_memory(len(order), len(order), 8)
    truth, predicted = np.array([place[label] for label in found.tolist()])[codes].reshape(2, -1)
    counts = np.bincount(truth * len(order) + predicted, minlength=len(order) ** 2)
    return ConfusionMatrix(order, counts.reshape(len(order), -1))


def rmse(y_true: Any, y_pred: Any) -> float:
    """The root of the mean squared error, in the target's own units. See chapter 7.

    >>> rmse([1, 1], [4, -2])
    3.0
    """
    truth, predicted = _paired(y_true, y_pred)
    errors = as_numbers(truth, "y_true") - as_numbers(predicted, "y_pred")
    unit = abs(errors).max() or 1  # so that the squares neither overflow nor underflow
    return float(unit * np.sqrt(np.mean((errors / unit) ** 2)))
