"""read_table beside pandas.read_csv, on clean files. Each reading has a process of its own."""

import csv
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from memory import peak_bytes

import knnlib

MEGABYTES = (10, 100)
ROUNDS = 3
TRIAL_ROWS = 2000  # enough to learn the length of a row, and to load what each reader imports
FULLNESS = 0.97  # rows vary in length, and read_table's limit is 100 MB


def measurements(rows: int) -> Any:
    return pd.DataFrame(np.random.default_rng(0).normal(50, 20, (rows, 10))).add_prefix("x")


def rounded(rows: int) -> Any:
    return measurements(rows).round(2)


def pixels(rows: int) -> Any:
    return pd.DataFrame(np.random.default_rng(0).integers(256, size=(rows, 784))).add_prefix("x")


def ratings(rows: int) -> Any:
    return pd.DataFrame(np.random.default_rng(0).integers(7, size=(rows, 40))).add_prefix("x")


def orders(rows: int) -> Any:
    rng = np.random.default_rng(0)
    table = rounded(rows).iloc[:, :4]
    table["order"] = [f"A{number:07}" for number in range(rows)]
    table["town"] = rng.choice(["Köln", "São João", "Leeds", "Washington, DC"], rows)
    table["placed"] = pd.to_datetime(rng.integers(10**9, 2 * 10**9, rows), unit="s")
    table["paid"] = rng.random(rows) < 0.5
    table["items"] = pd.Series(rng.integers(1, 20, rows), dtype="Int64").mask(table["x0"] < 20)
    return table


def comments(rows: int) -> Any:
    rng = np.random.default_rng(0)
    words = ["order", "late", "refund", "please", "café", "12", "broken,", "thanks", "the", "was"]
    return rounded(rows).iloc[:, :2].assign(text=[*map(" ".join, rng.choice(words, (rows, 9)))])


# The table, and how it is written. pandas is told that, and read_table has to find it out.
KINDS: dict[str, tuple[Callable[[int], Any], dict[str, Any]]] = {
    "Numbers with 2 decimals": (rounded, {}),
    "Numbers with 17 digits": (measurements, {}),
    "784 columns of whole numbers": (pixels, {}),
    "Single digits": (ratings, {}),
    "Numbers, text and dates": (orders, {}),
    "Free text": (comments, {}),
    "Every cell in quotes": (orders, {"quoting": csv.QUOTE_ALL}),
    "Semicolons and decimal commas": (rounded, {"sep": ";", "decimal": ","}),
}


def measure(reader: str, path: Path, small: Path, options: dict[str, Any]) -> tuple[float, int]:
    """The least processor time of a few readings, and the memory that the first one took."""
    dates = [name for name in pd.read_csv(small, **options) if name == "placed"]

    def read(path: Path) -> float:
        start = time.process_time()
        if reader == "pandas":
            pd.read_csv(path, parse_dates=dates, **options)
        else:
            knnlib.read_table(path)
        return time.process_time() - start

    read(small)
    before = psutil.Process().memory_info().rss
    first = read(path)
    memory = peak_bytes() - before
    return min(first, *(read(path) for _ in range(ROUNDS - 1))), memory


def report(sizes: tuple[int, ...] = MEGABYTES) -> None:
    print("\n## files\n\nProcessor time, and peak memory as a multiple of the file's size.\n")
    print("| File | MB | read_table | read_csv | Ratio | read_table's memory | read_csv's |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        path, small = Path(folder, "large.csv"), Path(folder, "small.csv")
        for kind, (make, options) in KINDS.items():
            trial = make(TRIAL_ROWS)
            trial.head().to_csv(small, index=False, **options)
            row_bytes = len(trial.to_csv(index=False, **options).encode()) / TRIAL_ROWS
            for megabytes in sizes:
                rows = int(FULLNESS * megabytes * 1e6 / row_bytes)
                make(rows).to_csv(path, index=False, **options)
                size = path.stat().st_size
                ours, our_peak = pool.submit(measure, "knnlib", path, small, options).result()
                theirs, their_peak = pool.submit(measure, "pandas", path, small, options).result()
                times = f"{ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f}x"
                peaks = f"{our_peak / size:.1f}x | {their_peak / size:.1f}x"
                print(f"| {kind} | {size / 1e6:.0f} | {times} | {peaks} |", flush=True)


if __name__ == "__main__":
    report()
