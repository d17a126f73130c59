"""Figures for chapter 11."""

from collections.abc import Mapping
from typing import Any

from matplotlib.dates import DateFormatter, MonthLocator, date2num

from knnlib.teaching import plots
from knnlib.teaching.picture import COLOURS, GREY, INK, Picture


@plots.styled
def nested_plan(title: str) -> Picture:
    """One outer round of nested cross-validation, with its five inner rounds."""
    figure, (ax,) = plots.panels(1, title, height=3.6)
    fit = {"color": "#cfe3f0", "ec": "w", "label": "fit"}
    validate = {"color": COLOURS[0], "ec": "w", "label": "compare each k"}
    test = {"color": COLOURS[1], "ec": "w", "hatch": "//", "label": "test"}
    for inner in range(5):
        ax.barh(inner, 80, **fit)
        ax.barh(inner, 16, left=16 * inner, **validate)
    ax.text(90, 2, "not\nlooked\nat", ha="center", va="center", color=INK)
    ax.barh(5.5, 80, **fit)
    ax.barh(5.5, 20, left=80, **test)
    ax.set_yticks([2, 5.5], ["1. choose k", "2. test it"])
    ax.tick_params(axis="y", length=0)
    ax.invert_yaxis()
    ax.set(xlim=(0, 100), xlabel="rows of the table, shuffled (%)")
    return plots.legend(figure)


@plots.styled
def over_time(dates: Any, truth: Any, predictions: Mapping[str, Any], *, title: str) -> Picture:
    """A panel for each named Series of predictions, drawn over the true values."""
    figure, axes = plots.panels(len(predictions), title, across=1, height=5.4, sharex=True)
    days = date2num(dates)  # type: ignore[no-untyped-call]
    for ax, (name, predicted) in zip(axes, predictions.items(), strict=True):
        ax.plot(days, truth, ".", color=GREY, ms=3.5, label="true")
        tested = days[truth.index.get_indexer(predicted.index)]
        ax.plot(tested, predicted, "x", color=COLOURS[1], ms=3, mew=0.8, label="predicted")
        ax.set(title=name, ylabel=f"{truth.name} in a day", ylim=(0, None))
        ax.xaxis.set_major_locator(MonthLocator([1, 7]))  # type: ignore[no-untyped-call]
        ax.xaxis.set_major_formatter(DateFormatter("%b %Y"))  # type: ignore[no-untyped-call]
    return plots.legend(figure)
