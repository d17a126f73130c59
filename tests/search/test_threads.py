"""Threads, interrupts and progress bars."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from knnlib import nearest
from knnlib.search import threads
from knnlib.search.blocks import blocks


def blas_threads():
    return {
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    }


def test_an_interrupt_drops_the_waiting_blocks_and_restores_blas():
    done = []

    def interrupt(amount):
        raise KeyboardInterrupt

    def task(block):
        done.append(np.sort(np.arange(100_000) % 77)[0])

    with threadpool_limits(2):
        with pytest.raises(KeyboardInterrupt):
            threads.run(task, blocks(5000, 1), interrupt)
        assert blas_threads() == {2}
    assert len(done) < 5000


def test_searches_from_several_threads_agree_and_leave_blas_as_it_was():
    X = np.random.default_rng(0).normal(size=(2000, 12))
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: nearest(X, X, 3).indices, range(8)))
        assert blas_threads() == {2}
    assert all((indices == found[0]).all() for indices in found)


@pytest.mark.parametrize("disabled", [False, True])
def test_only_the_outermost_long_job_shows_a_bar(disabled):
    script = """
import time
from knnlib.display.progress import progress
with progress(1, "Quick") as advance:
    advance(1)
with progress(2, "Outer"), progress(2, "Inner") as inner:
    time.sleep(2.1), inner(1)
"""
    env = {k: v for k, v in os.environ.items() if disabled or k != "TQDM_DISABLE"}
    shown = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, check=True)
    assert [t for t in (b"Quick", b"Outer", b"Inner") if t in shown.stderr] == [b"Outer"] * (
        not disabled
    )
