"""Cheap signs that rows are not independent. Each suggests a test, which may confirm it."""

from typing import Any

import numpy as np

from knnlib.estimators import KNNRegressor
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.columns import column_kind
from knnlib.neighbours import Neighbors
from knnlib.report.intake import FEWEST_ROWS, Intake, check_enough
from knnlib.report.screening import holds_whole_numbers, unlikeness
from knnlib.report.ways import Way, by_value, in_time

NEAR, CROWD = 0.05, 10  # a near-copy is within this share of the way to the tenth neighbour
NEAR_IN_FEW = {1: 0.0025, 2: 0.01}  # on a line or a plane, chance puts rows closer together
OFTEN, EXCESS = 0.1, 1.25  # repeats are natural if chance makes this share, and nearly all, of them
MANY_VALUES = 10  # a column with fewer is taken to hold all the values that there will ever be
SAMPLE = 500  # rows whose nearest neighbours are looked at
SHARED = 0.25  # the share of rows whose nearest is in their own family, beyond chance, at the least
MOST_COLUMNS = 4  # only the likeliest are tested, since each costs a cross-validation
ALIKE = 0.9  # an `unlikeness` below this is more than luck
MOSTLY, SORTED = 0.8, 0.99  # shares of the steps down a column that go the same way
STRIDES, SHORTEST_STRIDE = 40, 5  # a stride is a small part of the table, but several rows
WANDER = 1.75  # in a stride, a wandering label changes this many times more than noise or a trend


def find_copies(data: Intake) -> Indices:
    """For each row, the first row that it is a copy or a near-copy of: usually itself."""
    table = data.features.copy()
    table[data.target] = data.labels if data.regress else data.labels.astype("category")
    # A row that was entered twice may differ in its date, or in a code or a number of its own.
    rest = table.drop(columns=[name for name in data.features if _is_stamp(table[name])])
    if rest.shape[1] > 1 and _repeats_by_chance(rest) < OFTEN * len(rest):
        table = rest
    first, copy_of, counts = _different_rows(table)
    repeats, by_chance = len(table) - len(first), _repeats_by_chance(table)
    are_natural = by_chance > OFTEN * len(table) and repeats < EXCESS * by_chance
    # If every row occurs twice, or thrice, the table was pasted, unless it is a small experiment.
    was_pasted = np.gcd.reduce(counts) > 1 and len(data.features.drop_duplicates()) >= FEWEST_ROWS
    if are_natural and not was_pasted:
        return np.arange(len(table))
    check_enough(len(first), "different rows")
    different = table.iloc[first]
    distances, indices = _neighbours(different, different, CROWD + 1)
    measures = sum(column_kind(table[name]) != "category" for name in table)
    near = NEAR_IN_FEW.get(measures, NEAR)
    leader = np.where(distances <= near * distances[:, -1:], first[indices], len(table)).min(axis=1)
    return leader[copy_of][leader[copy_of]]  # the leader's own leader joins up a chain


def _is_stamp(column: Any) -> bool:
    if column_kind(column) == "number":
        return holds_whole_numbers(column) and column.is_unique
    return column.nunique() >= MANY_VALUES


def _different_rows(table: Any) -> tuple[Indices, Indices, Indices]:
    """Where each first occurs, which of them each row is, and how often each occurs."""
    from pandas.util import hash_pandas_object

    return np.unique(hash_pandas_object(table, index=False), True, True, True)[1:]


def _repeats_by_chance(table: Any) -> int:
    """Shuffling each column by itself breaks up the copies."""
    rng = np.random.default_rng(0)
    return int(
        table.apply(lambda column: rng.permutation(column.factorize()[0])).duplicated().sum()
    )


def _neighbours(queries: Any, table: Any, k: int) -> Neighbors:
    search = KNNRegressor(min(k, len(table)), scale="minmax", missing="fill")
    return search.fit(table, np.zeros(len(table))).kneighbors(queries)


def families(data: Intake) -> list[Way]:
    """Columns of many codes, in which a row's nearest neighbour tends to share its code."""
    some = np.arange(0, len(data.labels), max(1, len(data.labels) // SAMPLE))

    def nearest(features: Any) -> Indices:
        first, second = _neighbours(features.iloc[some], features, 2).indices.T
        return np.where(first == some, second, first)

    def share(way: Way, others: Indices) -> float:
        by_chance = np.sum((np.bincount(way.keys) / len(way.keys)) ** 2)
        return float(np.mean(way.keys[some] == way.keys[others]) - by_chance)

    neighbour, shares = nearest(data.features), {}
    for name, column in data.others.items():
        is_code = column_kind(column) != "number" or holds_whole_numbers(column)
        if is_code and column.nunique() >= MANY_VALUES and list(data.features) != [name]:
            way = by_value(column, data.classes)
            shares[way] = share(way, neighbour)
            if shares[way] > SHARED and name in data.features and _is_measure(column, way, data):
                shares[way] = share(way, nearest(data.features.drop(columns=[name]))) - SHARED
    likely = [way for way in shares if shares[way] > SHARED]
    return sorted(likely, key=shares.__getitem__, reverse=True)[:MOST_COLUMNS]


def _is_measure(column: Any, way: Way, data: Intake) -> bool:
    """A measurement's next value has labels nearly as like as its own. The next code has not."""
    within = unlikeness(data.scores, way.keys, same_key=True)
    across = unlikeness(data.scores, way.keys, len(column) // column.nunique(), same_key=False)
    return column_kind(column) != "category" and across < min(ALIKE, (1 + within) / 2)


def clocks(data: Intake) -> list[Way]:
    """Dates that the rows follow, or along which the label wanders. A date of birth is neither."""
    dates = [column for _, column in data.others.items() if column_kind(column) == "date"]
    ways = [in_time(column) for column in dates if column.nunique() >= MANY_VALUES]
    return [way for way in ways if _in_order(way.keys) > MOSTLY or _wanders(data.scores, way.keys)]


def follows(scores: Any, way: Way) -> bool:
    """Whether the labels of successive dates are alike, by more than three standard errors."""
    return unlikeness(scores, way.keys) < min(ALIKE, 1 - 3 / len(scores) ** 0.5)


def blocks(data: Intake) -> list[Way]:
    """Runs of rows, unless the table was merely sorted: a block would then be a range of values.

    So they are cut within each class, and within each category by which the rows are sorted.
    """
    strata, columns = data.classes, [column for _, column in data.features.items()]
    few_valued = [c.factorize()[0] + 1 for c in columns if c.nunique() < MANY_VALUES]
    for codes in few_valued * 3:  # the table may be sorted by a later column first
        finer = np.unique(strata * MANY_VALUES + codes, return_inverse=True)[1]
        runs = 1 + np.count_nonzero(np.diff(finer[np.argsort(strata, kind="stable")]))
        strata = finer if runs == finer.max() + 1 else strata
    measures = [
        c
        for c in [data.labels, *columns]
        if column_kind(c) != "category" and c.nunique() >= MANY_VALUES
    ]
    everyone = np.arange(len(strata))
    is_sorted = any(_in_order(in_time(column).keys) > SORTED for column in measures)
    if (is_sorted and not _wanders(data.scores, everyone)) or len(strata) < FEWEST_ROWS * (
        strata.max() + 1
    ):
        return []
    return [Way("blocks", everyone, strata)]


def _in_order(keys: Floats) -> float:
    steps = np.diff(keys[~np.isnan(keys)])
    return max(np.sum(steps >= 0), np.sum(steps <= 0)) / len(steps)


def _wanders(scores: Any, keys: Any) -> bool:
    """Noise changes as much in one step as in a stride, and a trend hardly changes in either."""
    stride = max(SHORTEST_STRIDE, len(keys) // STRIDES)
    trend = 3 * stride / len(keys)  # the unlikeness of labels that simply rise
    return unlikeness(scores, keys, stride) > WANDER * max(unlikeness(scores, keys), trend)
