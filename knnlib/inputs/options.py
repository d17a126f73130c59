"""Checks on the options."""

import numbers
from collections.abc import Collection
from typing import Any

from knnlib.inputs.values import plain


def check_k(k: Any, rows: int, name: str = "k") -> int:
    """`k` as an int, if that many neighbours can be found among `rows` examples."""
    if isinstance(k, bool) or not isinstance(k, numbers.Integral) or not 1 <= int(k) <= rows:
        alone = " (1 sample)" if rows == 1 else ""  # the words that scikit-learn tests for
        raise ValueError(
            f"{name} must be a whole number from 1 to {rows}, the number of examples{alone}, "
            f"but it is {plain(k)!r}."
        )
    return int(k)


def check_option(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not one of the `choices`."""
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise ValueError(f"{name} must be one of {list(choices)}, but it is {value!r}.")
