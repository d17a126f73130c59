"""What is to be predicted: class labels of any one kind, or numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib.inputs.arrays import Indices
from knnlib.inputs.limits import WHOLE_LIMIT
from knnlib.inputs.values import is_missing, is_number

Labels = NDArray[Any]


def as_labels(values: Any, name: str, rows: int | None = None) -> Labels:
    """`values` as a flat array, taken by position, with one label for each of `rows` rows."""
    labels = np.asarray(values)
    huge = (
        labels.dtype.kind == "f"
        and not hasattr(values, "dtype")
        and (abs(labels) >= WHOLE_LIMIT).any()
    )
    if labels.dtype.kind == "T" or (huge and np.isfinite(labels).all()):
        labels = np.asarray(values, dtype=object)  # as floats, two long whole numbers could merge
    if labels.ndim != 1:
        raise ValueError(f"{name} must be a flat list of labels, but its shape is {labels.shape}.")
    if rows is not None and len(labels) != rows:
        raise ValueError(f"{name} has {len(labels)} labels, but there are {rows} rows.")
    absent = np.ma.getmaskarray(values) if np.ma.is_masked(values) else np.zeros(len(labels), bool)
    if labels.dtype.kind in "fmM":
        absent = absent | (labels != labels)
    # numpy turns a list such as [1, "a", nan] into text without a word, so look at what was given.
    if labels.dtype == object or (labels.dtype.kind in "US" and not hasattr(values, "dtype")):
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
    return distinct > 20 or distinct > max(2, len(labels) / 2)
