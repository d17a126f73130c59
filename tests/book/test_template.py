"""Chapter 11 is a template: with another path and target, its cells still run."""

import warnings

import made_up
import numpy as np
import pytest
from freshness import ROOT, code_cells, read
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure

QUESTION = "Over the last twelve months, how satisfied have you been with your local service in "


def with_blanks(rng):
    table = made_up.independent(rng)
    return table.assign(x1=table["x1"].mask(rng.random(300) < 0.1), y=1000 * table["y"])


def rare_class(rng):
    table = made_up.independent(rng, 600)
    return table.assign(y=np.where(table["y"] > 2, "fraud", "honest"))


def long_names(rng):
    table = made_up.independent(rng, classes=True)
    return table.rename(columns=lambda name: name if name == "y" else QUESTION + name)


TABLES = {  # and the test that each calls for
    "a designed experiment": (made_up.field_trial, "shuffled"),
    "a regression": (with_blanks, "shuffled"),
    "a rare class": (rare_class, "shuffled"),
    "a time series": (made_up.prices, "time"),
    "no blanks": (made_up.towns, "groups"),
    "long names": (long_names, "shuffled"),
}


def template_cells():
    """The cells above the first that brings a table of its own."""
    sources = [cell.source for cell in code_cells(read(ROOT / "book/11-your-own-data.ipynb"))]
    return sources[: next(at for at, source in enumerate(sources) if "vowels.csv" in source)]


@pytest.fixture
def shell():
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("kind", TABLES)
def test_the_cells_run_on_another_table(kind, tmp_path, shell):
    make, test = TABLES[kind]
    make(np.random.default_rng(0)).to_csv(path := tmp_path / "mine.csv", index=False)
    first, *rest = template_cells()
    first = first.replace('datasets.path("penguins-raw.csv")', repr(str(path)))
    figures = []
    with warnings.catch_warnings(action="error"):
        for source in [first.replace('"Species"', '"y"'), *rest]:
            outcome = shell.run_cell(source)
            outcome.raise_error()
            if isinstance(outcome.result, Figure):
                outcome.result.savefig(tmp_path / "figure.png")
                figures.append(outcome.result)
    report = shell.user_ns["report"]
    assert (report.target, report.test) == ("y", test)
    _plan, _curve, alone = (figure.axes[0] for figure in figures)
    assert len(alone.patches) == len(report.columns_used)
    assert alone.get_xlabel() == report.choice.loss_name
    assert alone.get_position().width > 0.3  # long names have not squeezed out the bars
