"""What `evaluate` returns."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from knnlib.display import Displayed, Piece
from knnlib.display.explanation import Explanation
from knnlib.estimators import KNN
from knnlib.inputs.arrays import Floats, as_one_row, is_frame
from knnlib.inputs.labels import Labels, encode
from knnlib.metrics import ConfusionMatrix, Interval, confusion_matrix, error_rate, rmse, wilson
from knnlib.report import wording
from knnlib.report.intake import Intake
from knnlib.selection import KChoice


class Report(Displayed):
    """What was used, how good the predictions are, and how sure that is. See chapter 11.

    - `target` is the column's name, and `task` is "classify" or "regress".
    - `k`, `choice` (a `KChoice`) and `model` are those made from all the rows.
    - `error` is the measure that the verdict goes by: `error_rate`, `balanced_error` or `rmse`
      (those that do not apply are None). `interval` is its 95% interval, and `beats_baseline`
      says whether all of that is below the `baseline`.
    - `predictions` holds each row's prediction from when it was held out; `confusion` and `recall`
      summarise them.
    - `rows_used` and `cells_filled` are counts, and `columns_used` is a list. `rows_left_out` and
      `columns_left_out` give a reason for each.
    """

    def __init__(
        self,
        data: Intake,
        model: KNN,
        choice: KChoice,
        predicted: Labels,
        guessed: Labels,
        balanced: bool,
    ) -> None:
        import pandas as pd

        self._data, self.model, self.choice, self.k = data, model, choice, choice.k
        self.is_balanced = balanced
        self.target = data.target
        self.task = "regress" if data.regress else "classify"
        self.rows_used, self.columns_used = len(predicted), list(data.features)
        self.rows_left_out, self.columns_left_out = data.rows_left_out, data.columns_left_out
        self.cells_filled = int(data.features.isna().sum().sum())
        self.predictions = pd.Series(predicted, data.labels.index, name=data.target)
        self.error_rate: float | None = None
        self.balanced_error: float | None = None
        self.rmse: float | None = None
        self.confusion: ConfusionMatrix | None = None
        self.recall: dict[Any, float] = {}

        truth, weights = np.asarray(data.labels), np.ones(len(predicted))
        if data.regress:
            self.error = self.rmse = rmse(truth, predicted)
            self.baseline = rmse(truth, guessed)
            squares = ((truth.astype(float) - predicted) / (self.error or 1)) ** 2
            half = 1.96 * squares.std(ddof=1) / self._independent_rows(weights) ** 0.5
            self.interval = Interval(*(self.error * np.sqrt([max(1 - half, 0), 1 + half])).tolist())
        else:
            self.error_rate = error_rate(truth, predicted)
            self.balanced_error = error_rate(truth, predicted, balanced=True)
            self.confusion = confusion_matrix(truth, predicted)
            sizes = self.confusion.counts.sum(axis=1)
            found = (self.confusion.counts.diagonal() / sizes).tolist()
            self.recall = dict(zip(self.confusion.labels, found, strict=True))
            self.error = self.balanced_error if balanced else self.error_rate
            self.baseline = error_rate(truth, guessed, balanced=balanced)
            weights = 1 / sizes[encode(truth)[1]] if balanced else weights
            self.interval = wilson(self.error, self._independent_rows(weights))
        self.beats_baseline = self.interval.high < self.baseline

    def _independent_rows(self, weights: Floats) -> float:
        """Kish's effective sample size, with each group of duplicates as one heavy row."""
        totals = np.bincount(self._data.groups, weights)
        return float(totals.sum() ** 2 / (totals**2).sum())

    def predict(self, table: Any) -> Any:
        """A Series with the prediction for each row of a DataFrame that has the columns used."""
        import pandas as pd

        features = self._features(table)
        if (blanks := features.isna().sum().sum()) and self.model.missing == "fill":
            logging.getLogger("knnlib").warning(f"Missing cells filled in the new rows: {blanks}.")
        return pd.Series(self.model.predict(features), table.index, name=self.target)

    def explain(self, row: Any) -> Explanation:
        """The working for one row, such as `table.iloc[0]`. Neighbours go by the table's index."""
        working = self.model.explain(self._features(as_one_row(row)))
        return replace(working, rows=self._data.features.index[working.rows].tolist())

    def plot(self, title: str | None = None) -> Any:
        """The curve from which k was chosen, as a matplotlib figure."""
        return self.choice.plot(title, percent="y" * (self.task == "classify"))

    def _features(self, table: Any) -> Any:
        if not is_frame(table):
            raise TypeError(f"New rows must be in a DataFrame, not in a {type(table).__name__}.")
        return self._data.tidier.prepare(table, self.columns_used)

    def _parts(self) -> Iterator[Piece]:
        return wording.parts(self, self._data)
