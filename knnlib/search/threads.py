"""Sharing the blocks of a long job among threads."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from knnlib.display.progress import Advance, unseen

_pool_in_use = threading.Lock()  # BLAS has one thread count, so callers take turns to change it


def run(task: Callable[[slice], Any], jobs: Sequence[slice], advance: Advance = unseen) -> None:
    """Do `task` for each block, on as many threads as BLAS was allowed (at most 8).

    A task returns how much progress it made. An interrupt waits only for the running tasks.
    """
    if len(jobs) <= 1:
        for job in jobs:
            advance(task(job))
        return
    from concurrent.futures import ThreadPoolExecutor

    with _pool_in_use:
        allowed = [library["num_threads"] for library in _blas().info()]
        threads = min(8, *(allowed or [os.cpu_count() or 1]))
        with _blas().limit(limits=1):
            pool = ThreadPoolExecutor(threads)
            try:
                for amount in pool.map(task, jobs):
                    advance(amount)
            finally:
                pool.shutdown(cancel_futures=True)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
