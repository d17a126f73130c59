"""Each way of going stale is planted in a small chapter, and must be noticed."""

import subprocess
import sys

import nbformat
import pytest
import refresh
from freshness import ROOT, problems, read, unsupported_numbers
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

TOC = "chapters:\n- file: book/chapter\n"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "chapter.ipynb"
    cells = [
        new_markdown_cell("# A chapter\nThe error is 2.3%."),
        new_code_cell("print(round(2 / 86, 4))"),
        new_code_cell("from knnlib.teaching import plots\nplots.curves([1, 2], {'a': [3, 4]})"),
    ]
    nbformat.write(new_notebook(cells=cells), path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(refresh, "BOOK", path.parent)
        refresh.refresh(path)
    return path


def planted(fresh, folder, old, new):
    assert old in fresh.read_text()
    folder.mkdir(exist_ok=True)
    (folder / fresh.name).write_text(fresh.read_text().replace(old, new))
    return folder / fresh.name


def test_the_projects_pytest_fails_a_changed_output_and_a_changed_figure(fresh, tmp_path):
    planted(fresh, tmp_path / "unchanged", "A chapter", "The chapter")
    planted(fresh, tmp_path / "output", "0.0233", "0.0234")
    planted(fresh, tmp_path / "figure", "[3, 4]", "[3, 4.01]")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "-v", "--tb=no"]
    run = subprocess.run(
        [*command, "--rootdir=.", "."], cwd=tmp_path, capture_output=True, text=True
    )
    failed = [line.split()[1] for line in run.stdout.splitlines() if line.startswith("FAILED")]
    assert [name.split("/")[0] for name in failed] == ["figure", "output"], run.stdout
    assert "2 failed, 4 passed" in run.stdout


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"execution_count": 1', '"execution_count": null', "never run"),
        ("2.3%", "2.4%", "nothing shows 2.4%"),
        ("2.3%", "0.02326", "nothing shows 0.02326"),
        ("print(", "# NBVAL_IGNORE_OUTPUT\\nprint(", "has a marker"),
        ("<Picture", "<Figure", "figure that nbval cannot check"),
    ],
)
def test_what_nbval_would_pass_is_a_problem(fresh, tmp_path, old, new, complaint):
    assert problems(fresh, TOC) == []
    assert complaint in problems(planted(fresh, tmp_path, old, new), TOC)[0]


def test_a_chapter_missing_from_the_contents_is_a_problem(fresh):
    assert problems(fresh, TOC.replace("- file", "# - file")) == ["it is missing from _toc.yml"]


def test_an_unchecked_cell_must_say_why_and_supports_no_number(fresh, tmp_path):
    notebook = read(fresh)
    notebook.cells[2].metadata["tags"] = ["nbval-ignore-output"]
    nbformat.write(notebook, path := tmp_path / fresh.name)
    found = problems(path, TOC)
    assert "Varies by machine" in found[0] and found[1] == "nothing shows 2.3%"


@pytest.mark.parametrize(
    ("prose", "evidence", "missing"),
    [
        ("0.16, 15.9% and 16%", "0.1587", []),
        ("0.15 and $15.8\\%$", "0.1587", ["0.15", "15.8\\%"]),
        ("86%", "80 of 86", ["86%"]),
        ("1,484.5 in chapter 4", "1484.5", []),
        ("98.00% <!-- cited: 98.00% -->", "", []),
        ("0.5, then 0.25 <!-- by hand: 0.5 -->", "", ["0.25"]),
        ("[a paper](https://doi.org/10.1371/x)", "", []),
    ],
)
def test_numbers_are_compared_at_the_precision_quoted(prose, evidence, missing):
    assert unsupported_numbers(prose, evidence) == missing
