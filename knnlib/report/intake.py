"""A table and the name of its target, sorted into features, labels and what is left out."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from knnlib.inputs.arrays import by_name, is_frame
from knnlib.inputs.columns import column_kind
from knnlib.inputs.labels import MOST_CLASSES, is_quantity
from knnlib.inputs.options import check_option
from knnlib.report import screening
from knnlib.report.spelling import Spellings
from knnlib.tables.names import find_column

FEWEST_ROWS = 10


class Intake:
    """The `features` and `labels` to learn from, with an account of every decision.

    `others` has every column but the target: one that is left out may still name families.
    """

    def __init__(
        self,
        table: Any,
        target: Any,
        task: str,
        ignore: Iterable[Any],
        keep: Iterable[Any],
        time: Any,
    ) -> None:
        check_option("task", task, ("auto", "classify", "regress"))
        if not is_frame(table):
            raise TypeError(
                f"table must be a DataFrame, but it is a {type(table).__name__}. "
                "For a file, use read_table(path)."
            )
        self.notes, self.rules = list(table.attrs.get("notes", ())), table.attrs.get("rules")
        self.names = list(table.columns)
        table = by_name(table, self.names, "The table")
        if not table.index.is_unique:
            table = table.reset_index(drop=True)
            self.notes.append("The table's index repeats, so rows go by their position, from 0.")
        self.target = find_column(self.names, target)
        ignore, keep = self._named(ignore), self._named(keep)
        self.spellings: dict[Any, Spellings] = {}

        labels = self._tidy(table[self.target])
        self.rows_left_out = dict.fromkeys(table.index[labels.isna()].tolist(), "no label")
        self.others = table[labels.notna()].drop(columns=[self.target])
        self.labels = labels.dropna()
        check_enough(len(self.labels), f"rows with a value of {self.target!r}")
        self.regress = self._is_regression(task)
        self.classes = self.scores = self.labels.factorize()[0]
        if self.regress:
            self.classes = np.zeros_like(self.classes)
            self.scores = self.labels.rank().to_numpy(float)

        self.columns_left_out = dict.fromkeys(ignore, "you asked to ignore it")
        for name in ignore:
            self.others[name] = _harmless(self.others[name])
        for name in self.others.columns.drop(ignore):
            self.others[name] = column = self._tidy(self.others[name])
            reason = screening.reason_to_leave_out(column, self.labels, self.scores)
            if reason and name not in keep:
                self.columns_left_out[name] = reason
        all_are_left_out = len(self.columns_left_out) == self.others.shape[1]
        if time is not None and all_are_left_out and self.column(time).name not in ignore:
            del self.columns_left_out[self.column(time).name]  # a series has nothing but its time
        self.features = self.others.drop(columns=list(self.columns_left_out))
        if self.features.empty:
            raise ValueError(
                f"No column is left to predict {self.target!r} from. Left out: "
                f"{self.columns_left_out}. To use one all the same, name it in keep=[...]."
            )

    def column(self, name: Any) -> Any:
        if not isinstance(name, Hashable) or find_column(self.names, name) == self.target:
            raise ValueError("groups= and time= take the name of a column other than the target.")
        column = self.others[find_column(self.names, name)]
        return Spellings(column).apply(column)

    def forget_what_is_left_out(self) -> None:
        """So that whoever is sent a pickled report, or its model, is not sent those columns too."""
        self.others = self.features
        self.spellings = {name: self.spellings[name] for name in [self.target, *self.features]}

    def _named(self, names: Any) -> list[Any]:
        several = [names] if isinstance(names, str) or not np.iterable(names) else names
        found = [find_column(self.names, name) for name in several]
        return [name for name in found if name != self.target]

    def _tidy(self, column: Any) -> Any:
        screening.refuse_spoilt_numbers(column)
        self.spellings[column.name] = Spellings(column)
        return self.spellings[column.name].apply(column)

    def _is_regression(self, task: str) -> bool:
        kind, counts = column_kind(self.labels), self.labels.value_counts()
        example = counts.index.tolist()[0]
        if kind in ("date", "duration") or (task == "regress" and kind != "number"):
            raise ValueError(
                f"{self.target!r} holds a {kind}, such as {example!r}. Regression needs "
                "numbers, and classification needs categories."
            )
        if len(counts) == 1:
            raise ValueError(
                f"Every row has the same {self.target!r}, {example!r}. With only "
                "one class there is nothing to predict."
            )
        has_many = len(counts) > MOST_CLASSES
        if task == "auto" and has_many and screening.is_values_as_text(self.labels):
            raise ValueError(
                f"{self.target!r} holds numbers or dates stored as text, such as "
                f"{example!r}. Convert them, or if they are classes, pass task='classify'."
            )
        # Numbers are classes if there are two, or if they are a few whole ones that repeat.
        is_whole = screening.holds_whole_numbers(self.labels)
        are_classes = len(counts) == 2 or (is_whole and not is_quantity(self.labels.to_numpy()))
        if task == "regress" or (task == "auto" and kind == "number" and not are_classes):
            return True
        alone = (counts == 1).sum()
        if 2 * alone > len(self.labels):
            raise ValueError(
                f"{alone} of the {len(self.labels)} rows are each the only one of their class, so "
                f"no neighbour could give the right answer. Is {self.target!r} the right column?"
            )
        return False


def _harmless(column: Any) -> Any:
    """An ignored column may still tell the time. But whatever it holds, it must not be refused."""
    import pandas as pd

    if column.dtype == object and pd.api.types.infer_dtype(column) in ("date", "datetime"):
        return pd.to_datetime(column, utc=True, errors="coerce")
    column = column.infer_objects()
    return column.map(str, na_action="ignore") if column.dtype == object else column


def check_enough(count: int, what: str) -> None:
    if count < FEWEST_ROWS:
        raise ValueError(
            f"Too few rows: the table has {count} {what}. It takes at least {FEWEST_ROWS} to "
            "choose k on some rows and test it on others."
        )
