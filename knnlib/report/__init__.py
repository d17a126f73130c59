"""From a table to an honest answer: nested cross-validation. Chapter 11."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from knnlib.cross_validation import Trial
from knnlib.display.progress import progress
from knnlib.estimators import KNNClassifier, KNNRegressor
from knnlib.inputs.arrays import Indices
from knnlib.inputs.folds import Fold
from knnlib.metrics import error_rate
from knnlib.report.intake import Intake
from knnlib.report.result import Report
from knnlib.selection import KChoice, best_k
from knnlib.splitting import make_folds

__all__ = ["Report", "evaluate"]

FOLDS = 5


def balanced_error(y_true: Any, y_pred: Any) -> float:
    return error_rate(y_true, y_pred, balanced=True)


def candidate_ks(rows: int) -> list[int]:
    """Every k up to 20, then ten more up to the square root of the number of rows."""
    larger = np.geomspace(20, max(20, math.isqrt(rows)), 11).round().astype(int)
    return sorted({*range(1, 21), *larger.tolist()})


def evaluate(
    table: Any,
    target: Any,
    *,
    task: str = "auto",
    ignore: Iterable[Any] = (),
    keep: Iterable[Any] = (),
    seed: int = 0,
    **options: Any,
) -> Report:
    """Predict a DataFrame's `target` column from its others, and say how well. See chapter 11.

    Each fifth of the rows is predicted by a model whose filling, scaling and k were learnt
    from the other four fifths. Then k is chosen once more, and a last model is fitted to all rows.

    - `task`: "classify", "regress", or "auto" to go by the target's values.
    - `ignore`: columns to leave out. `keep`: columns to use that would have been left out.
    - `options` go to the estimator, whose `scale` is "minmax" unless you say otherwise. With
      `class_weight="balanced"`, k is chosen and the verdict is given by the balanced error.

    >>> from knnlib import datasets, read_table
    >>> report = evaluate(read_table(datasets.path("penguins-raw.csv")), "Species")
    >>> report.rows_used, report.beats_baseline
    (344, True)
    """
    if "k" in options:
        raise TypeError("evaluate chooses k itself. To set k, use KNNClassifier or KNNRegressor.")
    data = Intake(table, target, task, ignore, keep)
    model = KNNRegressor() if data.regress else KNNClassifier()
    model.set_params(**{"scale": "minmax", "missing": "fill", **options})
    trial = Trial(model, data.features, data.labels)
    balanced = options.get("class_weight") == "balanced"

    def folds(rows: Indices) -> list[Fold]:
        """Folds of these rows, in which duplicates stay together."""
        _, first, group = np.unique(data.groups[rows], return_index=True, return_inverse=True)
        pairs = make_folds(trial.y[rows[first]], FOLDS, stratify=not data.regress, seed=seed)
        return [(rows[np.isin(group, train)], rows[np.isin(group, test)]) for train, test in pairs]

    def choose(rows: Indices) -> KChoice:
        pairs = folds(rows)
        room = trial.room(pairs)
        ks = [k for k in candidate_ks(len(everyone)) if k <= room]
        tested, answers = trial.predict(pairs, ks, advance)
        return best_k(trial, ks, tested, answers, balanced_error if balanced else None)

    everyone = np.arange(len(trial.y))
    predicted, guessed = np.empty_like(trial.y), np.empty_like(trial.y)
    with progress(FOLDS * (FOLDS + 2), "Evaluating") as advance:
        for train, test in folds(everyone):
            predicted[test] = trial.predict([(train, test)], [choose(train).k], advance)[1][0]
            guessed[test] = trial.y[train].mean() if data.regress else np.bincount(trial.y).argmax()
        choice = choose(everyone)
    model.set_params(k=choice.k).fit(data.features, data.labels)
    return Report(data, model, choice, trial.as_given(predicted), trial.as_given(guessed), balanced)
