"""Cutting a long job into blocks."""

import math
from typing import Any

from numpy.typing import NDArray

TILE = 2**17  # numbers held at once: few enough to stay in the processor's cache


def blocks(length: int, size: int, *, even: bool = False) -> list[slice]:
    """Slices of nearly equal size, at most `size` (but at least 1), that cover `length`.

    An `even` number of them, if there are several, leaves no thread of two idle at the end.
    """
    if length <= size:
        return [slice(0, length)] if length else []
    count = math.ceil(length / max(size, 1))
    if even and count % 2 and count < length:
        count += 1
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def row_blocks(rows: NDArray[Any]) -> list[slice]:
    """Blocks for one light pass over a table. Two tiles each repay handing them to a thread."""
    return blocks(len(rows), 2 * TILE // rows.shape[1])
