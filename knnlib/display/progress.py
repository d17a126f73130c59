"""A progress bar for long jobs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

Advance = Callable[[float], Any]

DELAY = 2  # seconds: a job that ends sooner needs no bar
LOOK = {"bar_format": "{l_bar}{bar}| {remaining} left", "leave": False}

# A fork waits for this lock (see search/threads.py). Hold it for a moment's work that takes other
# locks, such as an import or a call to tqdm: in the child, no thread would be left to free them.
no_fork = threading.RLock()
_this_thread = threading.local()


def unseen(amount: float) -> None:
    """Progress that nobody watches."""


@contextmanager
def progress(total: float, title: str, *, brief: bool = False) -> Iterator[Advance]:
    """A function that advances a bar, shown after two seconds and for the outermost job only.

    A job known to be `brief` is spared the cost. TQDM_DISABLE=1 in the environment hides all bars.
    """
    outer = getattr(_this_thread, "advance", None)
    if brief or outer is not None:
        yield unseen if outer is None else lambda amount: outer(0)  # keeps it on show
        return
    with no_fork:
        bar = _bar_type()(total=total, desc=title, delay=DELAY, miniters=0, smoothing=0, **LOOK)

    def advance(amount: float) -> None:
        with no_fork:
            bar.update(amount)

    try:
        _this_thread.advance = advance
        yield advance
    finally:
        _this_thread.advance = None
        with no_fork:
            bar.close()


@cache
def _bar_type() -> Any:
    """tqdm without its monitor thread, which could be holding tqdm's lock at a fork."""
    from tqdm import tqdm

    return type("Bar", (tqdm,), {"monitor_interval": 0})
