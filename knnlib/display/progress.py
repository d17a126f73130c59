"""A progress bar for long jobs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Advance = Callable[[float], Any]

_this_thread = threading.local()


def unseen(amount: float) -> None:
    """Progress that nobody watches."""


@contextmanager
def progress(total: float, title: str, *, brief: bool = False) -> Iterator[Advance]:
    """A function that advances a bar, shown after two seconds and for the outermost job only.

    A job known to be `brief` is spared the cost. TQDM_DISABLE=1 in the environment hides all bars.
    """
    outer = getattr(_this_thread, "bar", None)
    if brief or outer is not None:
        yield unseen if outer is None else lambda amount: outer.update(0)  # keeps it on show
        return
    from tqdm import tqdm

    look = {"desc": title, "bar_format": "{l_bar}{bar}| {remaining} left", "leave": False}
    with tqdm(total=total, delay=2, miniters=0, smoothing=0, **look) as _this_thread.bar:
        try:
            yield _this_thread.bar.update
        finally:
            _this_thread.bar = None
