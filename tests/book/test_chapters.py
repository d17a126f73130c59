"""What every chapter keeps to. nbval, which pytest also runs, checks the stored outputs."""

import re
import tomllib

import pytest
from exercises import assert_judged_rightly, exercises
from freshness import (
    CHAPTERS,
    ROOT,
    alt_text,
    code_cells,
    pictures,
    problems,
    read,
    shown,
    unsupported_numbers,
)

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


@each_chapter
def test_nothing_is_stale(path):
    assert problems(path, (ROOT / "_toc.yml").read_text()) == []


@each_chapter
def test_there_are_three_figures_or_more_and_each_has_alt_text(path):
    figures = [cell for cell in code_cells(read(path)) if pictures(cell)]
    assert len(figures) >= 3
    assert [cell.source for cell in figures if len(alt_text(cell)) < 40] == []
    assert [cell.source for cell in figures if len(pictures(cell)) > 1] == []


@each_chapter
def test_it_reads_well_in_plain_jupyterlab(path):
    notebook = read(path)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r"```\{|^:::|\{\w+\}`|^\([\w-]+\)=$", prose, re.MULTILINE) == []
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    assert [output for output in outputs if "Warning:" in output.get("text", "")] == []
    assert "%pip install" in prose


@each_chapter
def test_checks_accept_the_solutions_and_name_the_usual_mistakes(path, tmp_path, monkeypatch):
    """A mistake, in tests/book/mistakes/, is a solution with one piece of text replaced."""
    monkeypatch.chdir(tmp_path)
    notebook, namespace, solved = read(path), {}, []
    mistakes = tomllib.loads((ROOT / f"tests/book/mistakes/{path.stem}.toml").read_text("utf-8"))
    for exercise in exercises(notebook, namespace):
        output = assert_judged_rightly(exercise)
        evidence = shown(notebook) + exercise.code + output
        assert unsupported_numbers(exercise.solution, evidence) == []
        assert mistakes[str(exercise.number)]
        for old, new, message in mistakes[str(exercise.number)]:
            assert old in exercise.code
            output = exercise.attempt(exercise.code.replace(old, new))
            assert f"Exercise {exercise.number}: not yet." in output
            assert message in output
        solved.append(exercise.number)
    assert len(solved) >= 4
    assert solved == sorted(namespace["check"].judges)
