"""Peak memory. Each case runs in a process of its own, and is measured by Linux."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil
from inputs import mixed_table, normal

import knnlib

TIED, ALIGNED = ", all distances equal", ", few directions"
SEARCHES = [
    (metric, shape, kind)
    for metric in ("euclidean", "cosine", "manhattan", "chebyshev", "hamming")
    for shape, kind in [
        ((100_000, 784, 300), ""),
        ((250_000, 64, 1000), ""),
        ((262_000, 126, 80), TIED),
    ]
]
SEARCHES += [(metric, (42_500, 784, 10_000), ALIGNED) for metric in ("euclidean", "cosine")]


def peak_bytes() -> int:
    """getrusage would not do: a process inherits its parent's peak."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def search(metric: str, shape: tuple[int, int, int], kind: str) -> float:
    X, y, Q = normal(*shape)
    if kind == ALIGNED:  # as in embeddings, so that principal components are used
        for rows in (X, Q):
            rows /= np.arange(1, rows.shape[1] + 1) ** 0.75
    if kind == TIED:  # no two rows alike, and all equally far from each query
        X[:] = X > 0
        X *= 2
        X -= 1
        X[:, 0], Q[:], Q[:, 0] = 1, 0, 1
    before = psutil.Process().memory_info().rss
    knnlib.KNNClassifier(10, metric=metric).fit(X, y).predict(Q)
    return (peak_bytes() - before - X.nbytes) / 1e6  # fit keeps one copy of the data


def evaluation() -> tuple[float, float]:
    table, start = mixed_table(100_000), time.perf_counter()
    knnlib.evaluate(table, "label")
    return peak_bytes() / 1e6, time.perf_counter() - start


def report() -> None:
    print("\n## memory\n\n| Work | Peak beyond the data and its fitted copy |\n|---|--:|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for metric, shape, kind in SEARCHES:
            megabytes = pool.submit(search, metric, shape, kind).result()
            name = f"{metric}, {shape[0]:,} x {shape[1]}{kind}"
            print(f"| {name} | {megabytes:.0f} MB |", flush=True)
        megabytes, seconds = pool.submit(evaluation).result()
    print(f"\nevaluate on 100,000 x 20 mixed columns: {megabytes:.0f} MB in all, {seconds:.0f} s.")
