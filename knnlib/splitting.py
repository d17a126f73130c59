"""Dividing rows into those to learn from and those to be judged on. Chapters 4 and 5."""

import math
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Indices
from knnlib.inputs.labels import Labels, as_labels, encode, is_quantity
from knnlib.inputs.values import is_number

Fold = tuple[Indices, Indices]


def split(
    X: Any, y: Any, *, test_size: float = 0.25, stratify: bool | str = "auto", seed: int = 0
) -> tuple[Any, Any, Any, Any]:
    """Shuffle, and return `X_train, X_test, y_train, y_test`. See chapter 4.

    `test_size` is a share (rounded up) or a whole number of rows. To `stratify` is to give each
    class its share of the test rows; "auto" does so unless `y` is numbers with many values.

    >>> X_train, X_test, y_train, y_test = split([[0], [1], [2], [3]], list("aabb"), test_size=2)
    >>> sorted(y_test.tolist())
    ['a', 'b']
    """
    labels = as_labels(y, "y", len(X))
    size = test_size
    if is_number(size) and 0 < size < 1:
        size = math.ceil(round(size * len(labels), 9))
    if isinstance(size, bool) or not isinstance(size, numbers.Integral) or not 0 < size < len(X):
        raise ValueError(
            f"test_size must be a share or a number of rows that leaves some of the {len(labels)} "
            f"rows on each side, but it is {test_size!r}."
        )
    rng = np.random.default_rng(seed)
    order = _shuffled(labels, stratify, rng)
    # Evenly spaced places along the order take from each class in proportion.
    is_test = np.zeros(len(labels), bool)
    is_test[order[(np.arange(size) * len(labels) + rng.integers(len(labels))) // int(size)]] = True
    train, test = (
        rng.permutation(np.flatnonzero(~is_test)),
        rng.permutation(np.flatnonzero(is_test)),
    )
    X, y = _by_position(X), y.iloc if hasattr(y, "iloc") else labels
    return X[train], X[test], y[train], y[test]


def make_folds(
    y: Any, folds: int = 5, *, stratify: bool | str = "auto", seed: int = 0
) -> list[Fold]:
    """Shuffled `(train, test)` row numbers, with every row tested once. See chapter 5.

    >>> [len(test) for train, test in make_folds(list("aaabbbb"), 3)]
    [3, 2, 2]
    """
    labels = as_labels(y, "y")
    if not isinstance(folds, numbers.Integral) or not 2 <= folds <= len(labels):
        raise ValueError(
            f"folds must be a whole number from 2 to {len(labels)}, the number of rows, "
            f"but it is {folds!r}."
        )
    fold_of = np.empty(len(labels), np.intp)
    fold_of[_shuffled(labels, stratify, np.random.default_rng(seed))] = (
        np.arange(len(labels)) % folds
    )
    return [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(folds)]


def checked_folds(folds: Iterable[Any], rows: int) -> list[Fold]:
    """A caller's own `(train, test)` pairs, if they are row numbers that do not leak."""
    pairs = [tuple(map(np.asarray, pair)) if np.iterable(pair) else () for pair in folds]
    for at, pair in enumerate(pairs):
        usable = len(pair) == 2 and all(
            side.ndim == 1 and side.dtype.kind in "iu" and len(side) > 0 for side in pair
        )
        if not usable or not all(side.min() >= 0 and side.max() < rows for side in pair):
            raise ValueError(f"folds[{at}] must be two lists of row numbers from 0 to {rows - 1}.")
        if len(shared := np.intersect1d(pair[0], pair[1])):
            raise ValueError(f"folds[{at}] has row {shared[0]} in both its train and its test.")
    if not pairs:
        raise ValueError("folds is empty. If it is a generator, it has been used up.")
    return [(train, test) for train, test in pairs]


def _shuffled(labels: Labels, stratify: bool | str, rng: np.random.Generator) -> Indices:
    """The rows in random order; if stratified, class by class, whatever the classes are called."""
    if not isinstance(stratify, bool | str) or stratify not in ("auto", True, False):
        raise ValueError(f"stratify must be 'auto', True or False, but it is {stratify!r}.")
    order = rng.permutation(len(labels))
    if not stratify or (stratify == "auto" and is_quantity(labels)):
        return order
    codes = encode(labels)[1][order]
    first_met = np.unique(codes, return_index=True)[1]
    return order[np.argsort(first_met[codes], kind="stable")]


def _by_position(X: Any) -> Any:
    if hasattr(X, "iloc"):
        return X.iloc
    table = np.asanyarray(X)
    # A list that mixes numbers with text must not come back as all text.
    return np.array(X, object) if table.dtype.kind == "U" and table is not X else table
