"""Checks for chapter 11. They use the book's files, whatever file the reader has turned to."""

from functools import cache
from typing import Any

import numpy as np

from knnlib import Report, datasets, evaluate
from knnlib.teaching.checks import Checker, Wrong, expect, require_answer

check = Checker()


@cache
def _birds() -> Any:
    import pandas as pd

    return pd.read_csv(datasets.path("penguins-raw.csv"))  # read_table would log its note again


def _report(answer: Any, target: str) -> Report:
    if not isinstance(answer, Report):
        raise Wrong("Give the whole report that evaluate returns.")
    if answer.target != target:
        raise Wrong(f"That report predicts {answer.target!r}, but we want {target!r}.")
    return answer


@check.exercise(1)
def _(distance: Any) -> None:
    gaps = np.array([(50 - 20) / (70 - 20), 1, 0])
    slips = {
        "That is the squared distance.": np.sum(gaps**2),
        "That adds the gaps, as Manhattan does. Square them first.": gaps.sum(),
        "Scale the ages by their range first.": np.hypot(50 - 20, 1),
    }
    hint = "There are three gaps: age, town and pet."
    expect(distance, np.linalg.norm(gaps), slips, hint=hint, tolerance=0.006)


@check.exercise(2)
def _(table: Any) -> None:
    if not hasattr(table, "columns"):
        raise Wrong("Give the table that read_table returns.")
    if len(table) < 3:
        raise Wrong("A row has gone. Keep all three, with a blank where the depth is unknown.")
    if table["depth"].dtype.kind != "f":
        raise Wrong("The depths have been read as text. They should be numbers.")
    if table["depth"].min() == -999:
        raise Wrong("-999 is still there as a depth. It stands for a missing cell.")
    slips = {"The comma here is a decimal mark.": [1250, 2750]}
    expect(table["depth"].dropna().tolist(), [1.25, 2.75], slips, hint="Look at the depths.")


@check.exercise(3)
def _(answer: Any) -> None:
    report = _report(answer, "Body Mass (g)")
    if report.task != "regress":
        raise Wrong("That treats each mass as a class. Mass is a quantity.")
    if report.rows_used != _birds()[report.target].count():
        raise Wrong("Use the whole table: evaluate deals with the gaps.")


@check.exercise(4)
def _(answer: Any) -> None:
    used = set(_report(answer, "Species").columns_used)
    wanted = {name for name in _birds() if name.endswith(("(mm)", "(g)"))}
    if extra := sorted(used - wanted):
        raise Wrong(
            f"The model still uses {extra}. Select columns with birds[[...]], or use ignore."
        )
    if lacking := sorted(wanted - used):
        raise Wrong(f"The model should also use {lacking}.")


@check.exercise(5)
def _(shuffled_error: Any) -> None:
    table = _birds()[["Culmen Length (mm)", "Culmen Depth (mm)", "Species"]]
    given = table.copy()
    error = shuffled_error(given, "Species")
    if not given.equals(table):
        raise Wrong("Your function changed the table that it was given. Work on a copy.")
    require_answer(error)
    real = evaluate(table, "Species")
    if error < real.baseline / 2:
        raise Wrong(
            "The labels still match their rows. Shuffle the target column alone, with "
            "rng.permutation: pandas puts a column from .sample back in its old order."
        )
    if not real.baseline - 0.12 < error < 0.8:
        raise Wrong(
            f"Got {error:.3g}. Return the report's error, which should be near its baseline."
        )
