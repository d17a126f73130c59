"""Sharing the blocks of a long job among threads."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor  # not lazy: our fork hook must follow its own
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from knnlib.display.progress import Advance, no_fork, unseen

MOST_THREADS = 8  # each holds a block in memory, and all share Python's one interpreter lock
HAS_THREADS = sys.platform != "emscripten"  # Python in a browser cannot start one

_pool_in_use = threading.Lock()  # BLAS may have one thread count, so callers take turns with it
_blas_limit = ExitStack()  # closing it gives BLAS back the count that it had


def run(
    task: Callable[[slice], Any],
    jobs: Sequence[slice],
    advance: Advance = unseen,
    *,
    brief: bool = False,
) -> None:
    """Do `task` for each block, on as many threads as BLAS was allowed, up to MOST_THREADS.

    A task returns how much progress it made. An interrupt waits only for the running tasks.
    Work that is known to be `brief` stays on this thread, as a task's own work must.
    """
    if brief or len(jobs) <= 1 or not HAS_THREADS:
        for job in jobs:
            advance(task(job))
        return
    with one_blas_thread() as allowed, ExitStack() as at_the_end:
        pool = ThreadPoolExecutor(min(allowed, MOST_THREADS), initializer=_limit_this_worker)
        at_the_end.callback(pool.shutdown, cancel_futures=True)
        for amount in pool.map(task, jobs):
            advance(amount)


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold BLAS to one thread for a while. This gives the number that it was allowed before."""
    if not HAS_THREADS:
        yield 1
        return
    with _pool_in_use, ExitStack() as at_the_end:
        at_the_end.callback(_restore_blas)
        with no_fork:
            counts = [library.num_threads for library in _blas().lib_controllers]
            _blas_limit.enter_context(_blas().limit(limits=1))
        yield min(counts) if counts else os.cpu_count() or 1


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _limit_this_worker() -> None:
    """MKL, and OpenBLAS built with OpenMP, keep a count for each thread."""
    with no_fork:
        for library in _blas().lib_controllers:
            library.set_num_threads(1)


def _restore_blas() -> None:
    with no_fork:
        _blas_limit.close()


def _recover_in_child() -> None:
    """End the turn of a caller whose thread did not survive the fork."""
    global _pool_in_use
    no_fork.release()
    if _pool_in_use.locked():
        _pool_in_use = threading.Lock()
        with ThreadPoolExecutor(1) as stand_in:  # so a count that is this thread's own is kept
            stand_in.submit(_restore_blas)


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(
        before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=_recover_in_child
    )
