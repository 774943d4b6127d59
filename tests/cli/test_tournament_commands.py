"""What the commands that play tournaments share."""

import fcntl
import os
import subprocess
from pathlib import Path

from dragonwood_tui.support import version
from tests.harness.patching import patched
from tournaments.store import read_standings


def start_before_the_compile_ends():
    """Make the first start an interpreted one, with a lock to wait for. A second start is left as it is."""
    if Path("started").exists():
        return
    Path("started").touch()
    from dragonwood_tui.engine import build

    build.COMPILED, version.LOCK_FILE = False, Path("compile.lock")


def test_a_tournament_waits_for_the_compile_starts_again_and_says_why_it_is_still_interpreted():
    command = [*patched(start_before_the_compile_ends), "tournament", "run", "--bots", "eager,random"]
    with Path("compile.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run = subprocess.Popen(
            [*command, "--games", "2", "--jobs", "1"],
            env=os.environ | {"DRAGONWOOD_INTERPRETED": "1"},
            stderr=subprocess.PIPE,
            text=True,
        )
        assert run.stderr.readline().strip() == version.WAITING
        assert run.stderr.read(1) == "." and not list(Path().glob("standings*"))
    assert "much more slowly: DRAGONWOOD_INTERPRETED is set" in run.communicate()[1]
    assert read_standings(Path("standings.toml")).tournament.games == 2
