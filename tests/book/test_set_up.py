"""The make targets end with a sound environment, or with one plain sentence."""

import os
import shutil
import subprocess
import sys
import venv

import environment
import pytest
from freshness import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


@pytest.fixture
def project(tmp_path):
    """The project's set-up files, with nothing to download."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for name in environment.PINS:
        (tmp_path / name).touch()
    return tmp_path


def make(project, *settings):
    inherited = {"PYTHON", "MAKEFLAGS", "MAKELEVEL"}  # from a make that runs these tests
    env = {name: value for name, value in os.environ.items() if name not in inherited}
    command = ["make", "environment", *settings]
    return subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)


def altered_python(path, alteration):
    """Write a command that is this Python, after it has run `alteration`."""
    site = path.with_name("site")
    site.mkdir()
    (site / "sitecustomize.py").write_text(f"import sys; {alteration}")
    path.unlink(missing_ok=True)
    path.write_text(f'#!/bin/sh\nPYTHONPATH="{site}" exec "{sys.executable}" "$@"\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("alteration", "advice"),
    [
        ("sys.version_info = (3, 10, 13)", "needs Python 3.11 or later"),
        ("sys.modules['ensurepip'] = None", "sudo apt install python3."),
    ],
)
def test_an_unfit_python_gets_one_sentence_and_makes_nothing(project, alteration, advice):
    python = altered_python(project / "python", alteration)
    result = make(project, f"PYTHON={python}")
    lines = [line for line in result.stderr.splitlines() if not line.startswith("make: ***")]
    assert result.returncode != 0
    assert len(lines) == 1
    assert advice in lines[0]
    assert not (project / ".venv").exists()


@pytest.mark.parametrize("fault", ["half made", "another Python", "its Python is gone"])
def test_an_unsound_environment_is_replaced(project, fault):
    folder = project / ".venv"
    venv.create(folder, symlinks=True)
    (folder / "left over").touch()
    if fault != "half made":
        (folder / environment.STAMP).touch()
    if fault == "another Python":
        altered_python(folder / "bin/python", "sys.base_prefix = '/elsewhere'")
    if fault == "its Python is gone":
        (folder / "bin/python").unlink()
    assert make(project, f"PYTHON={sys.executable}").returncode == 0
    assert not (folder / "left over").exists()
    subprocess.run([folder / "bin/pip", "--version"], check=True)


def test_a_sound_environment_is_kept_and_follows_the_pins(project):
    assert "Installing" in make(project, f"PYTHON={sys.executable}").stdout
    readers_package = project / ".venv/extra"
    readers_package.touch()
    again = make(project)  # the Python need not be named a second time
    assert (again.returncode, again.stdout) == (0, "")

    (project / "requirements.txt").write_text("not a requirement!")
    for _ in range(2):  # a failure is not taken for success the next time
        assert "were not installed" in make(project).stderr
    assert readers_package.exists()
