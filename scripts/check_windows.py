"""Try the checkout on Windows's Python, under Wine: compare its standings with Linux's, and run tests.

.venv/bin/python -m scripts.check_windows FOLDER                  the standings, and the tests listed here
.venv/bin/python -m scripts.check_windows FOLDER tests/engine -x  only pytest, with these arguments

It needs wine, micromamba and uv on the path. It fetches Python and the libraries into FOLDER.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from scripts.exercise import CONFIG, TOURNAMENT, Shell

ROOT = Path(__file__).parents[1]
VERSION = "3.11"
TIMEOUT = 1200  # seconds for a test. Wine is slow, and on Windows a test that overruns ends the whole run
TEST_TOOLS = ("hypothesis", "pyte", "pytest", "pytest-timeout", "pytest-xdist")
# What depends most on the system: files, locks and processes. The whole suite is too slow, interpreted.
TESTS = [
    *(
        f"tests/support/test_{name}.py"
        for name in ("formats", "locks", "pool", "reading", "replacing", "shell")
    ),
    "tests/config",
    "tests/saves/test_store.py",
    "tests/saves/test_taking_over.py",
    "tests/play/test_analysis.py",
    "tests/tournaments/test_setting_aside.py",
    "tests/tournaments/test_tournament.py",
    "tests/ui/plain/test_app.py",
]


def prepare(folder: Path) -> Path:
    """Put a Python for Windows in this folder, with the libraries and the checkout. Return its program."""
    home, here = folder / "python", Shell(ROOT, {"CONDA_OVERRIDE_WIN": "10"})
    if not (home / "python.exe").exists():
        create = ["micromamba", "create", "--yes", "--platform", "win-64", "--channel", "conda-forge"]
        here.run(*create, "--prefix", home, f"python={VERSION}")
    # pip's --platform would choose the wheels for Windows, but the list of requirements for Linux.
    install = ["uv", "pip", "install", "--python", sys.executable, "--only-binary", ":all:"]
    install += ["--python-platform", "windows", "--python-version", VERSION]
    libraries = home / "Lib" / "site-packages"
    here.run(*install, "--target", libraries, "--requirements", "pyproject.toml", "--extra=ssh", *TEST_TOOLS)
    (libraries / "dragonwood.pth").write_text(f"Z:{ROOT}\n")  # Wine's drive Z: is the whole file system
    # Wine may pose as Windows 7, whose pipes Python treats differently, and a pool of workers then hangs.
    Shell(folder, wine_variables(folder)).run("wine", "winecfg", "-v", "win10")
    return home / "python.exe"


def wine_variables(folder: Path) -> dict[str, str]:
    """Return the environment variables with which Wine runs from this folder."""
    return {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b",  # NumPy needs functions that Wine's own C library lacks
        "PYTHONPYCACHEPREFIX": f"Z:{folder / 'bytecode'}",
    }


def standings(python: list[str], variables: dict[str, str]) -> dict[str, object]:
    """Play a small tournament in two worker processes, and return its standings."""
    with tempfile.TemporaryDirectory() as temporary:
        Path(temporary, "config.toml").write_text(CONFIG)
        Shell(Path(temporary), variables).run(*python, "-m", "dragonwood_tui", *TOURNAMENT.split())
        found = tomllib.loads(Path(temporary, "standings.toml").read_text("utf-8"))
    del found["run"]
    return found


def run_tests(python: list[str], variables: dict[str, str], arguments: list[str]) -> int:
    """Run pytest, and return its status. Its output is piped, since Python under Wine cannot use a file."""
    flags = ["-q", "-rfEs", "-n0", "-p", "no:cacheprovider", f"--timeout={TIMEOUT}"]
    with subprocess.Popen(
        [*python, "-u", "-m", "pytest", *flags, *arguments],
        cwd=ROOT,
        env=Shell(ROOT, variables).environ,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        while output := os.read(process.stdout.fileno(), 4096):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


def main() -> None:
    """Run the check that the arguments ask for."""
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("pytest", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    for tool in ("wine", "micromamba", "uv"):
        if not shutil.which(tool):
            parser.error(f"{tool} is not on the path")
    folder = options.folder.resolve()
    python, variables = ["wine", str(prepare(folder))], wine_variables(folder)
    if not options.pytest:
        if standings(python, variables) != standings([sys.executable], {}):
            sys.exit("The same seed gave other standings on Windows.")
        print("ok: the standings are the same as on Linux", flush=True)
    sys.exit(run_tests(python, variables, options.pytest or TESTS))


if __name__ == "__main__":
    main()
