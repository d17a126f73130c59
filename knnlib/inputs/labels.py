"""What is to be predicted: class labels of any one kind, or numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib.inputs.arrays import Indices
from knnlib.inputs.limits import WHOLE_LIMIT
from knnlib.inputs.values import is_missing, is_number, plain

Labels = NDArray[Any]

MOST_CLASSES = 20  # numbers with more different values than this are taken for a quantity


def as_labels(values: Any, name: str, rows: int | None = None) -> Labels:
    """`values` as a flat array, taken by position, with one label for each of `rows` rows."""
    labels = np.asarray(values)
    was_converted = not hasattr(values, "dtype")
    became_floats = was_converted and labels.dtype.kind == "f" and np.isfinite(labels).all()
    may_have_merged = became_floats and (abs(labels) >= WHOLE_LIMIT).any()
    if labels.dtype.kind == "T" or may_have_merged:
        labels = np.asarray(values, dtype=object)
    if labels.ndim != 1:
        raise ValueError(f"{name} must be a flat list of labels, but its shape is {labels.shape}.")
    if rows is not None and len(labels) != rows:
        raise ValueError(f"{name} has {len(labels)} labels, but there are {rows} rows.")
    absent = np.ma.getmaskarray(values) if np.ma.is_masked(values) else np.zeros(len(labels), bool)
    if labels.dtype.kind in "fmM":
        absent = absent | (labels != labels)
    # numpy turns a list such as [1, "a", nan] into text without a word, so look at what was given.
    if labels.dtype == object or (labels.dtype.kind in "US" and was_converted):
        cells = labels.tolist() if labels.dtype == object else list(values)
        samples = dict(zip(map(type, cells), cells, strict=True)).values()
        if not all(isinstance(cell, str) for cell in samples):
            absent = np.array([is_missing(cell) for cell in cells])
        if not absent.any() and len({kind_of(cell) for cell in samples}) > 1:
            raise TypeError(f"{name} mixes kinds of label, such as {list(samples)}. Use one kind.")
    if absent.any():
        raise ValueError(f"{name} has a missing label (NaN or None) at row {absent.argmax()}.")
    if labels.dtype.kind == "f" and (endless := np.isinf(labels)).any():
        raise ValueError(f"{name} has an infinite label at row {endless.argmax()}.")
    return labels


def as_classes(y: Any, rows: int) -> Labels:
    """`y` as labels, unless it is plainly a measurement."""
    labels = as_labels(y, "y", rows)
    if labels.dtype.kind == "f" and (labels % 1).any() and len(np.unique(labels)) > MOST_CLASSES:
        raise ValueError("y holds continuous numbers, not classes: use KNNRegressor.")
    return labels


def as_paired(y_true: Any, y_pred: Any) -> tuple[Labels, Labels]:
    """True and predicted labels that can be compared, one for one."""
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


def as_paired_classes(y_true: Any, y_pred: Any) -> tuple[Labels, Labels]:
    """The same, unless the two sides seem to spell their classes differently."""
    truth, predicted = as_paired(y_true, y_pred)
    if (truth != predicted).all():
        true, given = (encode(labels)[0].tolist() for labels in (truth, predicted))
        if len(true) > 1 and len(given) > 1 and set(true).isdisjoint(given):
            raise ValueError(
                f"y_true has labels such as {true[:2]}, but y_pred has {given[:2]}. They share "
                "none: are they spelt differently?"
            )
    return truth, predicted


def kind_of(label: Any) -> str:
    """Labels of one kind can be compared with each other."""
    return "number" if is_number(label) else "text" if isinstance(label, str) else "other"


def encode(labels: Labels) -> tuple[Labels, Indices]:
    """The sorted classes, and the position of each label among them."""
    if labels.dtype != object:
        return np.unique(labels, return_inverse=True)
    cells = labels.tolist()  # hashing Python objects is many times faster than sorting them
    try:
        code_of = {label: code for code, label in enumerate(sorted(set(cells)))}
    except TypeError:
        raise TypeError(
            f"Labels must be sortable, as text and numbers are: {cells[0]!r}."
        ) from None
    codes = np.fromiter(map(code_of.__getitem__, cells), np.intp, len(cells))
    return np.fromiter(code_of, object, len(code_of)), codes


def is_quantity(labels: Labels) -> bool:
    """True for numbers with too many values to be classes: over 20, or hardly any repeated."""
    if not is_number(labels[0]):
        return False
    distinct = len(encode(labels)[0])
    return distinct > MOST_CLASSES or distinct > max(2, len(labels) / 2)
