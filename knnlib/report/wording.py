"""A report, in words and tables."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from knnlib.display import Heading, Piece, Table, as_text
from knnlib.inputs.columns import column_kind
from knnlib.metrics import CORNER
from knnlib.report.curve import Curve
from knnlib.report.intake import Intake

if TYPE_CHECKING:
    from knnlib.report.result import Report

MOST_CLASSES = 12  # in a confusion matrix that is still legible
PLURALS = {"number": "numbers", "category": "categories", "date": "dates", "duration": "durations"}


def parts(report: "Report", data: Intake) -> Iterator[Piece]:
    def show(error: float) -> str:
        if not data.regress:
            return f"{error:.1%}"
        return f"{error:,.4g}" if error < 1000 else f"{error:,.0f}"

    name, (low, high) = report.choice.loss_name, report.interval
    yield Heading(f"Predicting {as_text(data.target)}")
    if data.regress:
        yield "This is regression: the target is treated as a quantity."
    else:
        hint = " If its numbers are quantities, pass task='regress'."
        numbers = len(report.recall) > 2 and column_kind(data.labels) == "number"
        yield f"This is classification, with {len(report.recall)} classes.{hint * numbers}"
    guess = "the mean" if data.regress else "the commonest class"
    yield (
        f"On rows that played no part in fitting or in choosing k, the {name} is "
        f"{show(report.error)} (95% interval: {show(low)} to {show(high)}). The baseline, always "
        f"answering {guess}, gets {show(report.baseline)}."
    )
    if report.beats_baseline:
        yield "The model beats the baseline."
    elif report.error < report.baseline:
        yield "The model does not clearly beat the baseline: the difference could be luck."
    else:
        yield "The model does not beat the baseline."
    if not data.regress:
        yield from _classes(report)

    yield Heading("Choosing k")
    yield f"{report.model!r} had the lowest {name} in cross-validation on all the rows."
    yield Curve(report.choice, show)
    yield from _account(report, data)


def _classes(report: "Report") -> Iterator[Piece]:
    assert report.confusion is not None
    labels, counts = report.confusion.labels, report.confusion.counts
    sizes, recall = counts.sum(axis=1), list(report.recall.values())
    if report.is_balanced:
        yield f"The plain error rate is {report.error_rate:.1%}."
    elif 3 * sizes.min() < sizes.max():
        yield (
            f"Class {labels[sizes.argmin()]!r} is rare ({sizes.min()} of {sizes.sum()} rows), so "
            "look at the balanced error too, which counts every class equally: "
            f"{report.balanced_error:.1%}, against the baseline's {1 - 1 / len(labels):.1%}. "
            "To aim at that, pass class_weight='balanced'."
        )
    if never := [label for label, found in report.recall.items() if found == 0]:
        yield f"Never found: {_listed(map(repr, never))}."
    if alone := [label for label, size in zip(labels, sizes, strict=True) if size == 1]:
        yield (
            "A class with only one row has no example left when that row is tested, so it always "
            f"counts as an error: {_listed(map(repr, alone))}."
        )
    yield Heading("Class by class")
    if len(labels) <= MOST_CLASSES:
        names = heads = [as_text(label) for label in labels]
        if sum(map(len, names)) > 40:  # number the columns, to keep them narrow
            heads = [f"({at + 1})" for at in range(len(names))]
            names = [f"{head} {name}" for head, name in zip(heads, names, strict=True)]
        rows = [[n, *row, f"{r:.1%}"] for n, row, r in zip(names, counts, recall, strict=True)]
        yield Table([CORNER, *heads, "recall"], rows)
        return
    worst = np.argsort(recall, kind="stable")[:50]
    yield f"{len(worst)} classes, the worst first. The whole matrix is in the report's .confusion."
    mistakes = counts - np.diag(counts.diagonal())
    taken_for = [labels[row.argmax()] if row.any() else "" for row in mistakes]
    rows = [[labels[at], sizes[at], f"{recall[at]:.1%}", taken_for[at]] for at in worst]
    yield Table(["class", "rows", "recall", "most often taken for"], rows)


def _account(report: "Report", data: Intake) -> Iterator[Piece]:
    yield Heading("What was used")
    kinds = {name: column_kind(column) for name, column in data.features.items()}
    used = [
        f"As {plural}: {_listed(names, 30)}."
        for kind, plural in PLURALS.items()
        if (names := [name for name in kinds if kinds[name] == kind])
    ]
    yield (
        f"{report.rows_used:,} of {data.shape[0]:,} rows, and {len(kinds)} of the "
        f"{data.shape[1] - 1} other columns. {' '.join(used)}"
    )
    if report.cells_filled:
        yield (
            f"Missing cells filled with the training rows' median or commonest category: "
            f"{report.cells_filled:,}."
        )
    for name, pairs in data.tidier.merged.items():
        if name == data.target or name in kinds:
            yield (
                f"In {name!r}, spellings that differ only in letter case or spaces count as one "
                f"{'class' if name == data.target else 'category'}: "
                f"{_listed(f'{odd!r} is {usual!r}' for odd, usual in pairs)}."
            )
    if data.repeats_are_natural:
        yield (
            "The columns allow so few combinations that rows are bound to repeat, so duplicates "
            "count as separate cases."
        )
    elif repeats := report.rows_used - data.groups.max() - 1:
        yield (
            f"Rows that duplicate an earlier row's features: {repeats:,}. Duplicates were held out "
            "together, so that no row was tested against its own copy."
        )
    yield from data.notes
    left_out = [[f"column {name!r}", why] for name, why in report.columns_left_out.items()]
    if report.rows_left_out:
        word = "row" if len(report.rows_left_out) == 1 else "rows"
        left_out.append([f"{word} {_listed(report.rows_left_out)}", "no label"])
    if left_out:
        yield Table(["left out", "why"], left_out)


def _listed(items: Iterable[Any], most: int = 10) -> str:
    texts = [as_text(item) for item in items]
    return ", ".join(texts[:most]) + f" and {len(texts) - most:,} more" * (len(texts) > most)
