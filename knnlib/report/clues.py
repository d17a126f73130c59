"""Cheap signs that rows are not independent: copies, families and order. Tests then confirm them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from knnlib.estimators import KNNRegressor
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.columns import Columns, column_kind
from knnlib.report.intake import FEWEST_ROWS, Intake
from knnlib.report.screening import holds_whole_numbers, unlikeness
from knnlib.report.ways import Way

NEAR, CROWD = 0.05, 10  # a near-copy is nearer than this share of the way to the tenth neighbour
BY_CHANCE = 0.9  # if shuffling each column leaves this share of the repeats, chance made them
REPLICATES = 4  # rows for each combination of values, in a design or a table of a few categories
MANY_VALUES = 10  # with fewer values, a column is taken to list all that there will ever be
MOST_COLUMNS = 3  # only the likeliest are tested, since each costs a cross-validation
ALIKE = 0.9  # rows of one family have labels at most this unlike: see `unlikeness`
IN_ORDER = 0.8  # the share of steps that go one way, in a column that the rows follow
STRIDES = 40  # a series wanders if, within one part in this many, it changes
WANDER, REACH = 1.5, 0.15  # by this many times one step, and by this share of all its change


def find_copies(features: Any, labels: Any) -> Indices:
    """For each row, the first row that it is a copy or a near-copy of: usually itself."""
    # A row that was entered twice may differ in its date, and in a number that only it has.
    stamps = [name for name, column in features.items() if _is_stamp(column)]
    rest = features.drop(columns=stamps)
    if stamps and rest.size and _different_by_chance(rest) > BY_CHANCE * len(rest):
        features = rest
    _, first, copy_of = np.unique(_fingerprints(features), return_index=True, return_inverse=True)
    repeats = np.unique(_fingerprints(features.assign(**{" ": labels})), return_counts=True)[1]
    if len(first) < FEWEST_ROWS or (
        len(features) >= REPLICATES * len(first)
        and len(first) >= BY_CHANCE * _different_by_chance(features)
        and np.gcd.reduce(repeats) == 1  # and the whole table was not pasted twice
    ):
        return np.arange(len(features))  # the columns allow so few rows that they must repeat
    different = features.iloc[first]
    search = KNNRegressor(min(CROWD + 1, len(first)), scale="minmax", missing="fill")
    distances, indices = search.fit(different, first).kneighbors(different)
    leader = np.where(distances <= NEAR * distances[:, -1:], indices, len(first)).min(axis=1)
    return first[leader[leader]][copy_of]


def _is_stamp(column: Any) -> bool:
    return column_kind(column) == "date" or (holds_whole_numbers(column) and column.is_unique)


def _fingerprints(table: Any) -> Any:
    from pandas.util import hash_pandas_object

    return hash_pandas_object(table, index=False).to_numpy()


def _different_by_chance(table: Any) -> int:
    """How many different rows there are once each column is shuffled, which breaks up copies."""
    rows = np.random.default_rng(0).permuted(
        Columns(table).numbers(table, "X", blanks=True), axis=0
    )
    return len(np.unique(_fingerprints(type(table)(rows))))


def families(data: Intake) -> list[Way]:
    """Columns with many values, a few rows for each, and like labels within each."""
    found = []
    for name, column in data.others.items():
        is_code = column_kind(column) != "number" or holds_whole_numbers(column)
        is_all_there_is = list(data.features) == [name]
        if is_code and not is_all_there_is and MANY_VALUES <= column.nunique() < column.count():
            way = Way.of_values(column)
            within = unlikeness(data.scores, way.keys, same_key=True)
            if within < ALIKE and not (name in data.features and _is_measure(column, data.scores)):
                found.append((within, way))
    return [way for _, way in sorted(found, key=lambda pair: pair[0])[:MOST_COLUMNS]]


def _is_measure(column: Any, scores: Any) -> bool:
    """Near values of a measurement have like labels. Near codes do not."""
    import pandas as pd

    if column_kind(column) == "category":
        return False
    targets = scores if scores.dtype.kind == "f" else pd.get_dummies(scores, dtype=float)
    means = pd.DataFrame(targets).groupby(column.to_numpy()).mean()
    return bool((means.diff() ** 2).mean().sum() < means.var().sum())  # for codes it is twice that


def clocks(data: Intake) -> Iterator[Way]:
    """Dates that the rows follow, or along which the label wanders. A date of birth is neither."""
    for _, column in data.others.items():
        if column_kind(column) == "date" and column.nunique() >= MANY_VALUES:
            way = Way.in_time(column)
            if _share_in_order(way.keys) >= IN_ORDER or _wanders(data.scores, way.keys):
                yield way


def order_may_matter(data: Intake) -> bool:
    """Not if the rows were merely sorted by a measurement: a block is then a range of its values."""
    columns = [data.labels, *(column for _, column in data.features.items())]
    measures = [c for c in columns if column_kind(c) != "category" and c.nunique() >= MANY_VALUES]
    is_sorted = any(_share_in_order(Way.in_time(column).keys) > 0.99 for column in measures)
    return not is_sorted or _wanders(data.scores, np.arange(len(data.scores)))


def _share_in_order(keys: Floats) -> float:
    steps = np.diff(keys[~np.isnan(keys)])
    return max(np.sum(steps >= 0), np.sum(steps <= 0)) / len(steps)


def _wanders(scores: Any, keys: Any) -> bool:
    """Noise changes as much in one step as in a stride, and a trend hardly changes in either."""
    stride = unlikeness(scores, keys, lag=max(4, len(keys) // STRIDES))
    return stride > max(WANDER * unlikeness(scores, keys), REACH)
