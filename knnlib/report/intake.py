"""A table and the name of its target, sorted into features, labels and what is left out."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from knnlib.inputs.arrays import Indices, by_name, is_frame
from knnlib.inputs.columns import column_kind
from knnlib.inputs.options import check_option
from knnlib.report import tidying
from knnlib.report.duplicates import duplicate_groups

FEWEST_ROWS = 10


class Intake:
    """The `features` and `labels` to learn from, with an account of every decision."""

    def __init__(
        self, table: Any, target: Any, task: str, ignore: Iterable[Any], keep: Iterable[Any]
    ) -> None:
        import pandas as pd

        check_option("task", task, ("auto", "classify", "regress"))
        if not is_frame(table):
            raise TypeError(
                f"table must be a DataFrame, but it is a {type(table).__name__}. "
                "For a file, use read_table(path)."
            )
        self.notes = list(table.attrs.get("notes", ()))
        table = by_name(table, list(table.columns), "The table")
        if not table.index.is_unique:
            table = table.reset_index(drop=True)
            self.notes.append("The table's index repeats, so rows go by their position, from 0.")
        self.target = tidying.find_column(table, target)
        ignore, keep = (
            [tidying.find_column(table, name) for name in ([n] if isinstance(n, str | int) else n)]
            for n in (ignore, keep)
        )
        self.tidier = tidying.Tidier()
        self.shape = table.shape

        tidying.refuse_spoilt_numbers(table[self.target])
        labels = self.tidier.learn(table[self.target])
        labelled = labels.notna().to_numpy()
        self.rows_left_out = dict.fromkeys(table.index[~labelled].tolist(), "no label")
        table, self.labels = table[labelled], labels[labelled]
        _check_enough(len(table), f"rows with a value of {self.target!r}")
        self.regress = self._choose_task(task)

        columns, self.columns_left_out = {}, dict[Any, str]()
        for name, column in table.drop(columns=[self.target]).items():
            if name in ignore:
                self.columns_left_out[name] = "you asked to ignore it"
                continue
            tidying.refuse_spoilt_numbers(column)
            tidy = self.tidier.learn(column)
            if name not in keep and (reason := tidying.reason_to_leave_out(tidy)):
                self.columns_left_out[name] = reason
            else:
                columns[name] = tidy
        if not columns:
            raise ValueError(
                f"No column is left to predict {self.target!r} from. Left out: "
                f"{self.columns_left_out}. To use one all the same, name it in keep=[...]."
            )
        self.features = pd.DataFrame(columns)

        groups = duplicate_groups(self.features, self.labels)
        self.repeats_are_natural = groups is None
        self.groups: Indices = np.arange(len(table)) if groups is None else groups
        _check_enough(self.groups.max() + 1, "different rows")

    def _choose_task(self, task: str) -> bool:
        kind, counts = column_kind(self.labels), self.labels.value_counts()
        if kind in ("date", "duration") or (task == "regress" and kind != "number"):
            raise ValueError(
                f"{self.target!r} holds a {kind}, such as {counts.index[0]!r}. Regression needs "
                "numbers, and classification needs categories."
            )
        if len(counts) == 1:
            raise ValueError(
                f"Every row has the same {self.target!r}, {counts.index.tolist()[0]!r}. With only "
                "one class there is nothing to predict."
            )
        if task == "auto" and len(counts) > 20 and tidying.is_values_as_text(self.labels):
            raise ValueError(
                f"{self.target!r} holds numbers or dates stored as text, such as "
                f"{counts.index[0]!r}. Convert them, or if they are classes, pass task='classify'."
            )
        if task == "regress" or (task == "auto" and tidying.suggests_regression(self.labels)):
            return True
        if 2 * (alone := (counts == 1).sum()) > len(self.labels):
            raise ValueError(
                f"{alone} of the {len(self.labels)} rows are each the only one of their class, so "
                f"no neighbour could give the right answer. Is {self.target!r} the right column?"
            )
        return False


def _check_enough(count: int, what: str) -> None:
    if count < FEWEST_ROWS:
        raise ValueError(
            f"Too few rows: the table has {count} {what}. It takes at least {FEWEST_ROWS} to "
            "choose k on some rows and test it on others."
        )
