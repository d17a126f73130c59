"""What float64, and this computer's memory, can hold."""

# Beyond these, a squared difference overflows float64 or loses its digits.
LARGEST, SMALLEST = 1e150, 1e-150
WHOLE_LIMIT = 2**53  # float64 holds every whole number up to here


def check_memory(rows: int, columns: int, bytes_each: int) -> None:
    """Refuse at once a result that this computer could not hold."""
    size = rows * columns * bytes_each
    if size > 2**28:
        import psutil

        if size > (free := psutil.virtual_memory().available):
            raise MemoryError(
                f"The result would have {rows:,} x {columns:,} entries and take {size / 1e9:,.1f} "
                f"GB, but {free / 1e9:,.1f} GB is free. Ask for fewer rows at a time."
            )
