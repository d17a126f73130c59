"""Checks for chapter 6."""

from functools import cache
from typing import Any

import numpy as np

from knnlib import KNNClassifier, choose_k, datasets, error_rate, make_folds
from knnlib.inputs.values import is_number
from knnlib.teaching.checks import Checker, Wrong, expect

check = Checker()


@cache
def _yeast() -> tuple[Any, Any]:
    X, y = datasets.yeast()
    return X, np.where(y == "ME2", "ME2", "other")


@check.exercise(1)
def _(answers: Any) -> None:
    if np.shape(answers) != (3,):
        raise Wrong("Give three numbers: recall, precision and balanced error.")
    truth = np.repeat([True, False], [40, 1000])
    alarm = np.repeat([True, False, True, False], [30, 10, 90, 910])
    recall, precision = alarm[truth].mean(), truth[alarm].mean()
    right = np.array([recall, precision, error_rate(truth, alarm, balanced=True)])
    slips = {
        "Recall and precision are swapped.": right[[1, 0, 2]],
        "Give shares from 0 to 1, not percentages.": 100 * right,
        "Precision divides by all the alarms, true and false.": [recall, 30 / 90, right[2]],
        "The third is the plain error rate.": [recall, precision, error_rate(truth, alarm)],
        "The third is the balanced accuracy.": [recall, precision, 1 - right[2]],
    }
    hint = (
        "Recall divides by the frauds, and precision by the alarms. Each class has an error rate."
    )
    expect(answers, right, slips, hint=hint, tolerance=0.005)


@check.exercise(2)
def _(weighted_vote: Any) -> None:
    cases: list[tuple[list[str], list[float]]] = [
        (["b", "c", "c", "a", "a", "a"], [0.9, 0.6, 0.5, 0.2, 0.2, 0.1]),
        (["c", "a", "b", "b", "c", "c"], [1, 5, 3, 3, 1, 1]),
        (["b", "b", "a"], [1, 1, 4]),
    ]
    for labels, weights in cases:
        totals = {c: np.sum(weights, where=np.array(labels) == c) for c in sorted(set(labels))}
        slips = {
            "That label has the most neighbours. Add up weights.": max(totals, key=labels.count),
            "That label has the heaviest neighbour. Add them up.": labels[np.argmax(weights)],
            "That is the largest total. Return its label.": max(totals.values()),
        }
        right = max(totals, key=totals.__getitem__)
        hint = f"I tried {labels} with the weights {weights}."
        expect(weighted_vote(list(labels), list(weights)), right, slips, hint=hint)


@check.exercise(3)
def _(weight: Any) -> None:
    if not is_number(weight) or not 0 < weight < np.inf:
        raise Wrong("The answer is one number, greater than 0.")
    if 3 * weight <= 12:
        raise Wrong(f"Too light: 3 ME2 votes make {3 * weight:g}, and must beat 12 others.")
    if 2 * weight >= 13:
        raise Wrong(f"Too heavy: 2 ME2 votes make {2 * weight:g}, and must lose to 13 others.")


@cache
def _alarms(power: int) -> Any:
    """Which proteins are called ME2, out of fold, under the weights 1 / d**power."""
    X, y = _yeast()
    model = KNNClassifier(15, scale="standard", weights=lambda d: 1 / d**power)
    alarms = np.zeros(len(y), bool)
    for train, test in make_folds(y, 5):
        alarms[test] = model.fit(X[train], y[train]).predict(X[test]) == "ME2"
    return alarms


@check.exercise(4)
def _(found: Any) -> None:
    rare = _yeast()[1] == "ME2"
    slips = {
        "That is what 1/d finds. Raise the distances to the power 4.": _alarms(1)[rare].sum(),
        "That counts the false alarms too.": _alarms(4).sum(),
        "That is the recall. Give the number found.": _alarms(4)[rare].mean(),
    }
    hint = "Standardise, and count the rows where both the truth and the prediction are ME2."
    expect(found, _alarms(4)[rare].sum(), slips, hint=hint)


@cache
def _cheapest(weight: int, miss: int) -> int:
    def cost(truth: Any, predictions: Any) -> float:
        return float(np.where(truth == "ME2", miss, 1)[truth != predictions].sum())

    model = KNNClassifier(scale="standard", class_weight={"ME2": weight})
    return choose_k(model, *_yeast(), ks=range(1, 41), loss=cost).k


@check.exercise(5)
def _(best_k: Any) -> None:
    slips = {
        "That k has the lowest error rate. Pass the cost as the loss.": _cheapest(6, 1),
        "That is the best k with no class weight.": _cheapest(1, 6),
        "That is the best k if a miss costs 10. It now costs 6.": _cheapest(6, 10),
    }
    hint = "The class weight is the ratio of the costs. The answer is the .k of choose_k's result."
    expect(best_k, _cheapest(6, 6), slips, hint=hint)
