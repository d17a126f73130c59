"""Cutting a long job into blocks."""


def blocks(length: int, size: int, *, even: bool = False) -> list[slice]:
    """Slices of nearly equal size, at most `size` (but at least 1), that cover `length`.

    An `even` number of them, if there are several, leaves no thread of two idle at the end.
    """
    if length <= size:
        return [slice(0, length)] if length else []
    count = -(-length // max(size, 1))
    count = min(count + even * (count % 2), length)
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]
