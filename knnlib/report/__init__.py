"""From a table to an honest answer. Chapter 11 teaches it, and docs/evaluate.md gives its rules."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from knnlib.report.copies import find_copies
from knnlib.report.examiner import Examiner
from knnlib.report.intake import Intake
from knnlib.report.result import Report
from knnlib.report.tuner import Tuner
from knnlib.report.ways import by_value, in_time

__all__ = ["Report", "evaluate"]


def evaluate(
    table: Any,
    target: Any,
    *,
    task: str = "auto",
    ignore: Iterable[Any] = (),
    keep: Iterable[Any] = (),
    groups: Any = None,
    time: Any = None,
    shuffle: bool = False,
    seed: int = 0,
    **options: Any,
) -> Report:
    """Predict a DataFrame's `target` column from its others, and say how well. See chapter 11.

    Rows are held out in turn, and predicted by a model whose filling, distance, votes and k were
    learnt without them. They are picked at random, unless it is clearly harder to predict whole
    groups of rows, or later rows. Then the choices are made once more, and a last model is fitted
    to all rows.

    - `task`: "classify", "regress", or "auto" to go by the target's values.
    - `ignore`: columns to leave out. `keep`: columns to use that would have been left out.
    - To choose the test yourself, pass one of these. `groups`: a column whose values will be new,
      such as a patient. `time`: a column that says which rows are later. `shuffle=True`: plain
      shuffled folds, which part even a row and its copy.
    - `options` go to the estimator. Unless you name them, cross-validation chooses `scale`
      ("learned" or "minmax") and `weights` ("uniform" or "distance"). With
      `class_weight="balanced"`, the choices and the verdict go by the balanced error. A mapping in
      `scale` must go by the names of columns that are used.

    >>> from knnlib import datasets, evaluate, read_table
    >>> report = evaluate(read_table(datasets.path("penguins-raw.csv")), "Species")
    >>> report.rows_used, report.beats_baseline
    (344, True)
    """
    if "k" in options:
        raise TypeError("evaluate chooses k itself. To set k, use KNNClassifier or KNNRegressor.")
    if sum([groups is not None, time is not None, bool(shuffle)]) > 1:
        raise ValueError("groups=, time= and shuffle=True each choose the test: pass only one.")
    data = Intake(table, target, task, ignore, keep, time)
    copies = np.arange(len(data.labels)) if shuffle else find_copies(data)
    examiner = Examiner(Tuner(data, options, copies, seed))
    if groups is not None:
        way = by_value(data.column(groups), data.classes)
    elif time is not None:
        way = in_time(data.column(time))
    else:
        way = examiner.shuffled if shuffle else examiner.hardest_way()
    outcome = examiner.examine(way)
    easier = examiner.plain if way.kind == "copies" else examiner.shuffled
    beside = outcome if way is easier else examiner.examine(easier)
    if repeats := len(copies) - len(np.unique(copies)):
        data.notes.append(f"Rows so like another that the two were held out together: {repeats:,}.")
    if way.column is not None and (blanks := data.column(way.column).isna().sum()):
        fate = "left out of the test" if way.kind == "time" else "each a group of its own"
        data.notes.append(f"Rows with no {way.column!r}, which were {fate}: {blanks:,}.")
    data.forget_what_is_left_out()
    return Report(examiner, outcome, beside.error)
