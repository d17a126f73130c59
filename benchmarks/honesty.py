"""How often `evaluate` tells the truth about made-up tables, on seeds that the tests do not use."""

import logging
from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import mean, median

import made_up
from numpy.random import Generator, default_rng

from knnlib import error_rate, evaluate, rmse

RUNS, COVERAGE_RUNS = 100, 200
NEW_ROWS = 20_000  # enough to take the error on them for the true error
SIZES = (50, 100, 1000)
DAYS_KNOWN = 500

TRUTHS: dict[str, made_up.Maker] = {
    "Classes": partial(made_up.independent, classes=True),
    "Classes with no noise": made_up.quadrants,
    "A quantity": made_up.independent,
    "A skewed quantity": made_up.skewed,
}


def generators(count: int) -> Iterator[Generator]:
    return (default_rng([2027, run]) for run in range(count))


def noise() -> None:
    print("\n| Nothing to find | The baseline is beaten |\n|---|--:|")
    for kind, (make, _) in made_up.NOISE.items():
        beaten = mean(evaluate(make(rng), "y").beats_baseline for rng in generators(RUNS))
        print(f"| {kind} | {beaten:.0%} |", flush=True)


def false_alarms() -> None:
    print("\n| Independent rows | The shuffled test leads |\n|---|--:|")
    for kind, make in made_up.INDEPENDENT.items():
        cases = product(generators(RUNS // 4), (80, 500), (False, True))
        shuffled = mean(evaluate(make(*case), "y").test == "shuffled" for case in cases)
        print(f"| {kind} | {shuffled:.0%} |", flush=True)


def future() -> None:
    ratios = []
    for table in map(made_up.prices, generators(RUNS)):
        report, later = evaluate(table[:DAYS_KNOWN], "y"), table[DAYS_KNOWN:]
        ratios.append(rmse(later["y"], report.predict(later)) / report.error)
    print(f"\nA random walk's later RMSE is {median(ratios):.2f} times the reported one (median).")


def holds_the_truth(make: made_up.Maker, rows: int, rng: Generator) -> bool:
    table = make(rng, rows + NEW_ROWS)
    report, new = evaluate(table[:rows], "y"), table[rows:]
    loss = rmse if report.task == "regress" else error_rate
    return report.interval.low <= loss(new["y"], report.predict(new)) <= report.interval.high


def coverage() -> None:
    print(f"\n| The interval holds the true error | {' | '.join(f'{n:,} rows' for n in SIZES)} |")
    print("|---|" + "--:|" * len(SIZES))
    for kind, make in TRUTHS.items():
        held = [map(partial(holds_the_truth, make, n), generators(COVERAGE_RUNS)) for n in SIZES]
        print(f"| {kind} | {' | '.join(f'{mean(runs):.0%}' for runs in held)} |", flush=True)


def report() -> None:
    logging.getLogger("knnlib").setLevel(logging.ERROR)  # among so many rows, some are far out
    print("\n## honesty")
    for measure in (noise, false_alarms, future, coverage):
        measure()
