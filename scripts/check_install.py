"""Install Dragonwood as users do, outside the checkout, and check that every install plays alike.

python3 -m scripts.check_install                         the wheel; the sdist with no compiler
python3 -m scripts.check_install python3.11 python3.13   every way, on each of these
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
TOURNAMENT = "tournament run --bots tuned,thinker,eager,random --players 3 --games 6 --jobs 2"
CONFIG = '[bots.thinker]\nextends = "search"\nplayouts = 6\n'
FIRST_FRAME = """
import asyncio
from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.account import Account
from dragonwood_tui.ui.tui.app import DragonwoodApp
from saves.store import Store
async def main():
    async with DragonwoodApp(Account(Config(), Store.default())).run_test() as pilot:
        await pilot.press("enter")
        assert "Strike" in pilot.app.export_screenshot()
asyncio.run(main())
"""


def run(*command: str | Path, folder: Path, typed: str = "", **environ: str) -> str:
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=folder, env=clean | environ, input=typed, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def build_sdist(folder: Path) -> Path:
    """From a copy of the checkout, so that `scripts/setup` can be at work in it meanwhile."""
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    run(sys.executable, "-m", "venv", "tools", folder=folder)
    python = folder / "tools" / "bin" / "python"
    run(python, "-m", "pip", "install", "build", folder=folder)
    run(python, "-m", "build", "--sdist", "--outdir", folder, "source", folder=folder)
    return next(folder.glob("*.tar.gz"))


def install(python: str, source: str, compiler: bool, folder: Path, sdist: Path) -> Path:
    """Returns the new environment's folder of programs."""
    run(python, "-m", "venv", "env", folder=folder)
    programs, tools = folder / "env" / "bin", {} if compiler else {"CC": "no-such-compiler"}
    target = f"git+{ROOT.as_uri()}" if source == "git" else str(sdist)
    if source == "wheel":
        run(programs / "pip", "wheel", "--no-deps", "--no-cache-dir", sdist, folder=folder, **tools)
        target = str(next(folder.glob("*.whl")))
    run(programs / "pip", "install", "--no-cache-dir", target, folder=folder, **tools)
    return programs


def exercise(programs: Path, compiler: bool, folder: Path, saves: Path) -> dict[str, object]:
    """Go on with the game that the last install saved, play another whole, and return a run's standings."""

    def dragonwood(line: str, typed: str = "") -> str:
        return run(
            programs / "dragonwood", *line.split(), folder=folder, typed=typed, DRAGONWOOD_SAVES=str(saves)
        )

    assert ("(compiled)" if compiler else "(interpreted") in dragonwood("--version")
    assert "Game over" in dragonwood("play --seat bot:tuned --seat bot:easy")
    if not (saves / "relay.toml").exists():
        dragonwood("play --seat Ann --seat bot:tuned --seed 1 --first 1 --save relay")
    before = json.loads(dragonwood("saves show relay --json"))["moves"]
    dragonwood("resume relay", typed="r\n\n")
    assert json.loads(dragonwood("saves show relay --json"))["moves"] > before
    run(programs / "python", "-c", FIRST_FRAME, folder=folder, DRAGONWOOD_SAVES=str(saves))
    (folder / "config.toml").write_text(CONFIG)
    dragonwood(TOURNAMENT)
    standings = tomllib.loads((folder / "standings.toml").read_text("utf-8"))
    assert standings.pop("run")["compiled"] == compiler
    return standings


def main() -> None:
    ways = list(product(sys.argv[1:], ("wheel", "sdist", "git"), (True, False)))
    ways = ways or [(sys.executable, "wheel", True), (sys.executable, "sdist", False)]
    with tempfile.TemporaryDirectory() as temporary:
        top, results = Path(temporary), []
        sdist = build_sdist(top)
        for number, (python, source, compiler) in enumerate(ways):
            (empty := top / str(number) / "empty").mkdir(parents=True)
            programs = install(python, source, compiler, empty.parent, sdist)
            results.append(exercise(programs, compiler, empty, top / "saves"))
            assert results[-1] == results[0], "the same seed gave other standings"
            way = f"{Path(python).name}, {source}, {'with' if compiler else 'without'} a compiler"
            print(f"ok: {way}", flush=True)


if __name__ == "__main__":
    main()
