"""Install Dragonwood as users do, outside the checkout, and check that every install plays alike.

python3 -m scripts.check_install                         three quick ways, on this Python and on python3.15
python3 -m scripts.check_install python3.11 python3.13   every way, on each of these
python3 -m scripts.check_install python3.11 --only pipx  the ways with this word in their names
"""

import argparse
import re
import shlex
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripts.exercise import Shell, exercise, exercise_extras

ROOT = Path(__file__).parents[1]
NEWEST = "python3.15"
EXTRAS = ("ssh", "tune", "cluster", "rl")
COMPILERS = {
    "system": {},
    "zig": {"CC": "no-such-compiler"},
    "interpreted": {"CC": "no-such-compiler", "DRAGONWOOD_NO_ZIG": "1"},
}
EVERY_WAY = [
    ("wheel", "system"),
    ("git", "system"),
    ("sdist", "zig"),
    ("pipx", "zig"),
    ("uv", "zig"),
    ("play", "zig"),
    ("lowest", "zig"),
    ("sdist", "interpreted"),
    ("pipx", "interpreted"),
    ("uv", "interpreted"),
]


@dataclass(frozen=True)
class InstallMethod:
    """One way to install: a Python, an installer and a compiler."""

    python: str
    installer: str
    compiler: str

    def __str__(self) -> str:
        return f"{Path(self.python).name}, {self.installer}, {self.compiler}"


def prepare(top: Path, installers: set[str]) -> Path:
    """Gather the tools, and return an sdist of a copy, so that `scripts/setup` can be at work meanwhile."""
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "*.so", "_stamp.py", "__pycache__")
    shutil.copytree(ROOT, top / "source", ignore=ignored)
    here = Shell(top)
    here.run(sys.executable, "-m", "venv", "tools")
    here.run(top / "tools/bin/pip", "install", "--no-compile", "uv", *{"pipx"} & installers)
    here.run(top / "tools/bin/uv", "build", "--sdist", "--python", sys.executable, "--out-dir", top, "source")
    return next(top.glob("*.tar.gz"))


def install(way: InstallMethod, here: Shell, sdist: Path) -> Path:
    """Install Dragonwood this way, and return the new environment's folder of programs."""
    source, programs = here.folder / "source", here.folder / "env" / "bin"
    shutil.copytree(sdist.parent / "source", source)
    if way.installer == "play":
        here.run("env", f"PYTHON={way.python}", source / "scripts/play", "--version")
        here.run(source / "scripts/setup")  # waits for the compile in the background
        return source / ".venv" / "bin"
    if way.installer in ("pipx", "uv"):
        tool = ["pipx", "install"] if way.installer == "pipx" else ["uv", "tool", "install"]
        here.run(*tool, "--python", way.python, f"{source}[tune]")
        return next(here.folder.glob("tools/**/dragonwood-tui/bin"))
    if way.installer == "lowest":
        install_lowest(way.python, here, sdist)
        return programs
    here.run(way.python, "-m", "venv", "env")
    target = f"git+{ROOT.as_uri()}" if way.installer == "git" else str(sdist)
    if way.installer == "wheel":
        here.run(programs / "pip", "wheel", "--no-deps", sdist)
        target = str(next(here.folder.glob("*.whl")))
    here.run(programs / "pip", "install", "--no-compile", target)
    return programs


def install_lowest(python: str, here: Shell, sdist: Path) -> None:
    """Install with the lowest versions that we allow, both to build with and to run with."""
    declared = (ROOT / "pyproject.toml").read_text("utf-8") + (ROOT / "setup.py").read_text("utf-8")
    builders = set(re.findall(r'"(setuptools|mypy|ziglang)>=([\d.]+)', declared))
    (here.folder / "builders.txt").write_text("".join(f"{name}=={low}.*\n" for name, low in builders))
    here.run("uv", "venv", "--python", python, "env")
    add = ["uv", "pip", "install", "--python", "env"]
    wanted = ["--requirements", "source/pyproject.toml", *(f"--extra={extra}" for extra in EXTRAS)]
    # An old library may have no wheel for a new Python, and no installer would choose to build it.
    here.run(*add, *wanted, "--resolution", "lowest-direct", "--only-binary", ":all:")
    here.run(*add, "--no-deps", "--build-constraints", "builders.txt", sdist)


def follow_advice(programs: Path, here: Shell) -> None:
    """Check that the command advised for a missing extra adds it, and keeps the one that is there."""
    advice = here.run(programs / "dragonwood", "serve", status=1)
    here.run(*shlex.split(advice.partition("Run: ")[2]))
    here.run(programs / "python", "-c", "import asyncssh, cma")


def check(way: InstallMethod, folder: Path, sdist: Path) -> dict[str, object]:
    """Install this way, try the program, and return the standings of a small tournament."""
    top = sdist.parent
    (folder / "empty").mkdir(parents=True)
    own = {name: str(folder / "tools") for name in ("UV_TOOL_DIR", "PIPX_HOME")}
    own |= {name: str(folder / "bin") for name in ("UV_TOOL_BIN_DIR", "PIPX_BIN_DIR", "PIPX_MAN_DIR")}
    here = Shell(folder, own | COMPILERS[way.compiler], top / "tools" / "bin")
    programs = install(way, here, sdist)
    assert not list(programs.parent.glob("lib/*/site-packages/ziglang")), "Zig stayed in the environment"
    if way.installer in ("pipx", "uv") and way.compiler == "interpreted":
        follow_advice(programs, here)
    user = Shell(folder / "empty", {"DRAGONWOOD_SAVES": str(top / "saves")}, programs)
    if way.installer == "lowest":
        exercise_extras(user)
    return exercise(user, compiled=way.compiler != "interpreted")


def main() -> None:
    """Check each install that the arguments select, and that all give the same standings."""
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("pythons", nargs="*")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    for python in options.pythons or [NEWEST]:
        if not shutil.which(python):
            parser.error(f"{python} is not on the path")
    ways = [
        InstallMethod(str(shutil.which(python)), *way) for python in options.pythons for way in EVERY_WAY
    ] or [
        InstallMethod(str(shutil.which(NEWEST)), "sdist", "zig"),
        InstallMethod(str(shutil.which(NEWEST)), "lowest", "interpreted"),
        InstallMethod(sys.executable, "lowest", "interpreted"),
    ]
    ways = [way for way in ways if options.only in str(way)]
    if not ways:
        parser.error(f"no way has {options.only!r} in its name")
    with tempfile.TemporaryDirectory() as temporary:
        top, results = Path(temporary), []
        sdist = prepare(top, {way.installer for way in ways})
        for number, way in enumerate(ways):
            results.append(check(way, top / str(number), sdist))
            assert results[-1] == results[0], "the same seed gave other standings"
            print(f"ok: {way}", flush=True)


if __name__ == "__main__":
    main()
