"""Time knnlib beside its peers, and print Markdown tables. Arguments pick the groups to run."""

import os
import sys
from collections.abc import Callable, Iterator
from statistics import geometric_mean

import accuracy
import cases
import files
import honesty
import memory
import table_cases
from timing import Contenders, best_times

GROUPS: dict[str, Callable[[], Iterator[tuple[str, Contenders]]]] = {
    "euclidean": cases.euclidean,
    "metrics": cases.other_metrics,
    "small": cases.small_and_narrow,
    "scaled": cases.scaled,
    "choosing": cases.choosing,
    "calls": cases.other_calls,
    "tables": table_cases.every_call,
    "hard": cases.real_and_hard,
    "wide": cases.wide_and_real,
    "large": cases.ten_times_the_size,
}


REPORTS = {
    "memory": memory.report,
    "files": files.report,
    "honesty": honesty.report,
    "accuracy": accuracy.report,
}


def time_group(name: str) -> None:
    print(f"\n## {name}\n\n| Work | knnlib | scikit-learn | Other peer |\n|---|--:|--:|--:|")
    ratios: dict[str, list[float]] = {}
    for work, contenders in GROUPS[name]():
        times = best_times(contenders)
        ours = times.pop("knnlib")
        peers: dict[str, float] = {}
        for contender, taken in times.items():  # "scikit-learn/1" and "/-1" are one peer
            peer = contender.split("/")[0]
            peers[peer] = min(taken / ours, peers.get(peer, float("inf")))
        for peer, ratio in peers.items():
            ratios.setdefault(peer, []).append(ratio)
        main = peers.pop("scikit-learn")
        others = ", ".join(f"{peer} {ratio:.2f}x" for peer, ratio in peers.items())
        shown = f"{ours:.2f} s" if ours >= 1 else f"{ours * 1000:.3g} ms"
        print(f"| {work} | {shown} | {main:.1f}x | {others} |", flush=True)
    if name == "euclidean":
        main, faiss = map(geometric_mean, ratios.values())
        print(f"| **Geometric mean** | | **{main:.1f}x** | **faiss {faiss:.2f}x** |")


if __name__ == "__main__":
    chosen = sys.argv[1:] or [*GROUPS, *REPORTS]
    if unknown := set(chosen) - {*GROUPS, *REPORTS}:
        sys.exit(f"No group is called {unknown.pop()}. The groups are {[*GROUPS, *REPORTS]}.")
    print(f"{os.cpu_count()} cores. Each ratio is the peer's time over knnlib's.")
    for group in chosen:
        if group in REPORTS:
            REPORTS[group]()
        else:
            time_group(group)
