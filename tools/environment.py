"""Install the book's packages for the Python that runs this: `python tools/environment.py .venv`.

A sound environment is kept, and updated when the pins change. Any other is made anew.
"""

import importlib.util
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent
PINS = ["requirements.txt", "constraints.txt", "pyproject.toml"]
STAMP = "installed"  # written last, so a half-made environment has none
NEWEST_PINNED = (3, 14)  # the last Python for which every pinned package comes ready built
IDENTIFY = "import os, sys; print(sys.version, os.path.realpath(sys.base_prefix))"


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def identity(python: Path) -> bytes | None:
    """Which installation `python` belongs to, or None if it does not run."""
    try:
        return subprocess.check_output([python, "-c", IDENTIFY], stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return None


def is_sound(folder: Path) -> bool:
    """Whether the environment was finished, and by this Python."""
    finished = (folder / STAMP).exists()
    return finished and identity(python_in(folder)) == identity(Path(sys.executable))


def is_up_to_date(folder: Path) -> bool:
    stamp = folder / STAMP
    pins_changed = max((ROOT / name).stat().st_mtime for name in PINS)
    return stamp.exists() and stamp.stat().st_mtime >= pins_changed


def create(folder: Path) -> None:
    if importlib.util.find_spec("ensurepip") is None:
        package = f"python3.{sys.version_info.minor}-venv"
        sys.exit(f"This Python cannot install packages until you run: sudo apt install {package}")
    is_environment = (folder / "pyvenv.cfg").exists()  # no other folder is ever emptied
    if is_environment:
        print(f"Replacing {folder}, which is unfinished or was made by another Python.")
    venv.create(folder, clear=is_environment, symlinks=sys.platform != "win32", with_pip=True)


def install(folder: Path) -> None:
    print(f"Installing the book's packages in {folder}, which can take a few minutes.", flush=True)
    if sys.version_info[:2] > NEWEST_PINNED:
        quicker = "Python {}.{}".format(*NEWEST_PINNED)
        print(f"On this Python, pip must compile some. {quicker} is much quicker.", flush=True)
    pip = [str(python_in(folder.absolute())), "-m", "pip"]
    if subprocess.call([*pip, "install", "--quiet", "-r", "requirements.txt"], cwd=ROOT) != 0:
        sys.exit("The packages were not installed: pip gives the cause above.")
    (folder / STAMP).touch()


if __name__ == "__main__":
    environment = Path(sys.argv[1])
    if not is_sound(environment):
        create(environment)
        install(environment)
    elif not is_up_to_date(environment):
        install(environment)
