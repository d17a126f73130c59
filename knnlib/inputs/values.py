"""Questions about a single value."""

import numbers
from typing import Any

import numpy as np


def is_missing(cell: Any) -> bool:
    """True for None, NaN, and the missing values of pandas and of masked arrays."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return isinstance(cell, numbers.Number | np.datetime64) and bool(cell != cell)


def is_number(cell: Any) -> bool:
    """True for a real number or a boolean, of Python, numpy or the decimal module."""
    return isinstance(cell, numbers.Number | np.bool_) and not isinstance(cell, complex)


def plain(value: Any) -> Any:
    """A numpy scalar as the Python value that a reader would have typed."""
    return value.item() if isinstance(value, np.number | np.character | np.bool_) else value


def is_whole(value: Any) -> bool:
    """True for an integer of Python or numpy, but not for a boolean."""
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)
