"""Compiles a checkout without disturbing a game that is running from it. scripts/checkout.py runs this.

The compile works on a copy of the source, and its files are moved into the checkout only when all are ready.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from dragonwood_tui.support.files.writing import write_atomically

ROOT = Path(__file__).parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PIP = [str(VENV / "bin" / "pip"), "--disable-pip-version-check"]
LAST_COMPILE = VENV / "last-compile"  # the digest of its sources, and its means if it came out interpreted
PACKAGES = ("dragonwood_tui", "ai", "saves", "tournaments")
SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
STAMP = Path("dragonwood_tui/engine/_stamp.py")
COMPILED_STAMP = STAMP.with_suffix(SUFFIX)  # without this, no process uses any compiled module


def means() -> list[str]:
    """List what decides whether a compile can work. One that could not is tried again when this changes."""
    compiler = (os.environ.get("CC") or "cc").split()[0]
    facts = {
        "headers": Path(sysconfig.get_path("include"), "Python.h").exists(),
        "compiler": shutil.which(compiler),
        "no-zig": os.environ.get("DRAGONWOOD_NO_ZIG"),
    }
    return [name for name, holds in facts.items() if holds]


def digest(root: Path) -> str:
    """Return a digest of the files in this copy of the source that can affect a compile."""
    folders = ("dragonwood_tui/engine", "ai", "tournaments")
    paths = sorted(
        path for folder in folders for path in (root / folder).rglob("*.py") if path != root / STAMP
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in (root / "setup.py", *paths))).hexdigest()


def is_in_place() -> bool:
    """Whether the checkout has compiled modules for this Python."""
    return (ROOT / COMPILED_STAMP).exists()


def _summary(sources: str) -> str:
    return sources if is_in_place() else f"{sources} interpreted, with {means()}"


def is_due() -> bool:
    """Whether no compile has run to its end with these sources, or one that failed might now work."""
    return not LAST_COMPILE.exists() or LAST_COMPILE.read_text() != _summary(digest(ROOT))


def copy_source(copy: Path) -> None:
    """Copy what a build needs, and nothing that an earlier one made."""
    for package in PACKAGES:
        made = shutil.ignore_patterns("*.so", "__pycache__", STAMP.name, ".*")
        shutil.copytree(ROOT / package, copy / package, ignore=made)
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)


def build_wheel(source: Path) -> Path:
    """Build a wheel in this copy of the source. Exits if pip cannot, as when there is no network."""
    command = [*PIP, "wheel", "--verbose", "--no-deps", "."]
    status = subprocess.call(command, cwd=source)
    if status and means() == ["headers"]:
        print("Trying again without Zig.", flush=True)
        status = subprocess.call(command, cwd=source, env=os.environ | {"DRAGONWOOD_NO_ZIG": "1"})
    if status:
        sys.exit("The engine was not compiled. The next run will try again.")
    return next(source.glob("*.whl"))


def put_in_place(built: Path) -> None:
    """Replace the checkout's compiled modules with those of an unpacked wheel, which may have none.

    The compiled stamp goes first and comes back last, so a process that starts meanwhile runs interpreted.
    No file is changed in place, since a running process may have it loaded.
    """
    (ROOT / COMPILED_STAMP).unlink(missing_ok=True)
    new = {path.relative_to(built) for path in built.rglob(f"*{SUFFIX}")}
    old = {path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob(f"*{SUFFIX}")}
    for name in old - new:
        (ROOT / name).unlink()
    for name in (*sorted(new - {COMPILED_STAMP}), STAMP, *new & {COMPILED_STAMP}):
        write_atomically(ROOT / name, (built / name).read_bytes())


def main() -> None:
    """Compile, put the result in place, and record that this was done."""
    with tempfile.TemporaryDirectory(prefix="dragonwood-") as temporary:
        source, built = Path(temporary, "source"), Path(temporary, "built")
        copy_source(source)
        sources = digest(source)
        shutil.unpack_archive(build_wheel(source), built, "zip")
        put_in_place(built)
    write_atomically(LAST_COMPILE, _summary(sources))


if __name__ == "__main__":
    main()
