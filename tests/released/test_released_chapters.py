"""The chapters that readers already hold in lab/ still run, and their checks still judge."""

import subprocess

import lab
import nbformat
import pytest
from exercises import assert_judged_rightly, exercises
from freshness import ROOT, SOLUTION

RELEASE = "d7ef060f650735775000fd4d16627f8dbd17fc74"

each_chapter = pytest.mark.parametrize("chapter", lab.FIRST_RELEASE)


def released(chapter):
    """The text of a chapter as it was released."""
    command = ["git", "show", f"{RELEASE}:book/{chapter}.ipynb"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert shown.returncode == 0, f"This needs a clone with its whole history. {shown.stderr}"
    return shown.stdout


@each_chapter
def test_every_cell_runs_and_every_exercise_is_judged_rightly(chapter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.reads(released(chapter), as_version=4)
    judged = 0
    for exercise in exercises(notebook, {}, display=True):
        assert_judged_rightly(exercise)
        judged += 1
    assert judged == sum(bool(SOLUTION.match(cell.source)) for cell in notebook.cells)


@each_chapter
def test_the_lab_knows_which_version_was_released(chapter, tmp_path):
    copy = tmp_path / f"{chapter}.ipynb"
    copy.write_text(released(chapter), "utf-8")
    assert lab.version(copy) == lab.FIRST_RELEASE[chapter]
