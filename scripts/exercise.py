"""Using an installed Dragonwood as a newcomer would, for the install check."""

import json
import os
import pty
import select
import subprocess
import sys
import termios
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

TOURNAMENT = "tournament run --bots tuned,thinker,eager,random --players 3 --games 3 --jobs 2"
TUNE = "tournament tune tuned --generations 1 --games 2 --opponents eager --jobs 1"
CONFIG = '[bots.thinker]\nextends = "search"\nplayouts = 6\n'
TIMEOUT = 120  # seconds, only so that a hang fails
EXTRAS_CHECK = Path(__file__).with_name("check_extras.py")


@dataclass(frozen=True)
class Shell:
    """A folder to run commands in, with these variables, and with `programs` first on the path."""

    folder: Path
    variables: dict[str, str] = field(default_factory=dict)
    programs: Path | None = None

    @property
    def environ(self) -> dict[str, str]:
        """The environment for commands: ours without Python's own variables, plus `variables`."""
        clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        if self.programs:
            clean["PATH"] = f"{self.programs}{os.pathsep}{clean['PATH']}"
        return clean | self.variables

    def run(self, *command: str | Path, typed: str = "", status: int = 0) -> str:
        """Run a command, and exit unless it ends with this status.

        Returns its standard output, or its standard error if it is meant to fail.
        """
        done = subprocess.run(
            command, cwd=self.folder, env=self.environ, input=typed, capture_output=True, text=True
        )
        if done.returncode != status:
            sys.exit(f"{command} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stderr if status else done.stdout

    def dragonwood(self, line: str, typed: str = "") -> str:
        """Run `dragonwood` with these words and this input, and return its output."""
        return self.run("dragonwood", *line.split(), typed=typed)

    def watch(self, line: str, awaited: str) -> None:
        """Start Dragonwood in a terminal, and stop it when it shows this text."""
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        environ, shown = self.environ | {"TERM": "xterm-256color"}, b""
        with subprocess.Popen(
            ["dragonwood", *line.split()],
            cwd=self.folder,
            env=environ,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
        ) as process:
            os.close(theirs)
            try:
                while awaited.encode() not in shown and select.select([ours], [], [], TIMEOUT)[0]:
                    if not (more := os.read(ours, 1 << 16)):
                        break
                    shown += more
            except OSError:  # it has ended
                pass
            process.kill()
        os.close(ours)
        assert awaited.encode() in shown, f"`{line}` never showed {awaited!r}: {shown[-2000:]!r}"


def exercise(user: Shell, *, compiled: bool) -> dict[str, object]:
    """Go on with the game that the last install saved, play another whole, and return a run's standings."""
    version = user.dragonwood("--version")
    assert ("(compiled)" if compiled else "DRAGONWOOD_NO_ZIG") in version, version
    assert "Game over" in user.dragonwood("play --seat bot:tuned --seat bot:easy")
    if not Path(user.variables["DRAGONWOOD_SAVES"], "relay.toml").exists():
        user.dragonwood("play --seat Ann --seat bot:tuned --seed 1 --first 1 --save relay")
    before = json.loads(user.dragonwood("saves show relay --json"))["moves"]
    user.dragonwood("resume relay", typed="r\n\n")
    assert json.loads(user.dragonwood("saves show relay --json"))["moves"] > before
    user.watch("play --seat Ann --seat bot:tuned --first 1", "Strike")
    (user.folder / "config.toml").write_text(CONFIG)
    user.dragonwood(TOURNAMENT)
    assert "<svg" in user.dragonwood("tournament show standings.toml --format html")
    assert "[bots.sure_shot]" in user.dragonwood("bots --examples")
    standings = tomllib.loads((user.folder / "standings.toml").read_text("utf-8"))
    assert standings.pop("run")["compiled"] == compiled
    return standings


def exercise_extras(user: Shell) -> None:
    """Try each optional extra once: the server, tuning, the cluster and the learning environment."""
    user.watch("serve --port 0 --data-dir server", "ssh ")
    assert "[bots." in user.dragonwood(TUNE)
    user.run("python", "-P", EXTRAS_CHECK)
