"""Runs on disk. Those made in the game are numbered, in a folder of their own among the saves."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dragonwood_tui.config.settings import expand
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.locks import sole_writer
from dragonwood_tui.support.files.writing import create_numbered
from dragonwood_tui.support.text import local_time, printable, shell_words
from tournaments.store import has_run, read_opening, runs_in
from tournaments.upgrade import leftovers

_NAME = "run-{}.toml"
_NUMBERED = re.compile(r"run-([1-9][0-9]{0,8})\.toml")
_COMMANDS = """\
Tournaments have commands of their own, which print plain lines. Quit, and type one of these:
  dragonwood tournament run: find out which bot plays best.
  dragonwood bots: list the bots, with any that you have kept. Add a name to read one.
  dragonwood bots --examples: bots of rules, to copy into a config.toml and change.
  dragonwood tournament compare mine tuned: find out whether your bot is the better.
  dragonwood tournament explain mine: find the habits that cost it most.
Add --help to any of them for more."""


class RunSummary(NamedTuple):
    """A run's line in the list of earlier results."""

    path: Path
    name: str
    when: str
    about: str


class RunStore:
    """The folder of runs made in the game, named run-1.toml, run-2.toml and so on."""

    def __init__(self, account: Account) -> None:
        self.folder = account.store.folder / "tournaments"
        self.configured = expand(account.config.tournament.out)  # where the command writes by default

    def numbered(self, number: int) -> Path:
        """Return the path of the run with this number."""
        return self.folder / _NAME.format(number)

    def owns(self, path: Path) -> bool:
        """Tell whether a path is one of this store's runs."""
        is_here = path.parent == self.folder or path.parent.resolve() == self.folder.resolve()
        return is_here and bool(_NUMBERED.fullmatch(path.name))

    def name_of(self, path: Path) -> str:
        """Return what to call a run's file when talking to the player."""
        return path.stem if self.owns(path) else printable(path.name)

    def _numbers(self) -> list[int]:
        return sorted(int(own[1]) for path in runs_in(self.folder) if (own := _NUMBERED.fullmatch(path.name)))

    def results(self) -> list[RunSummary]:
        """List these runs and the command's standings file, the latest first. A damaged one says so."""
        paths = [self.numbered(number) for number in reversed(self._numbers())]
        paths += [] if self.owns(self.configured) else [self.configured]
        modified = {path: _modified(path) for path in paths if has_run(path)}
        return [
            RunSummary(path, self.name_of(path), local_time(modified[path]), _about(path))
            for path in sorted(modified, key=lambda path: -modified[path])
        ]

    def commands(self) -> list[str]:
        """Name the commands that do what the Tournament menu does, and that show its latest results."""
        latest = [self.numbered(number) for number in self._numbers()[:-4:-1]]
        shown = [f"  {shell_words('dragonwood', 'tournament', 'show', str(path))}" for path in latest]
        return [_COMMANDS, "The latest results from the Tournament menu:", *shown] if shown else [_COMMANDS]

    def reserve(self) -> Path:
        """Make an empty file for a new run, so that no other copy of the game takes its number."""
        return create_numbered(self.folder, _NAME, max(self._numbers(), default=0) + 1)

    def delete(self, path: Path) -> None:
        """Delete a run, with its earlier versions, unless it is being played."""
        try:
            with sole_writer(path):
                for file in (*leftovers(path), path):
                    file.unlink(missing_ok=True)
                shutil.rmtree(f"{path}.earlier", ignore_errors=True)
        except TimeoutError:
            raise Problem(f"Another Dragonwood is playing {path.stem}. Stop it there first.") from None


def _modified(path: Path) -> float:
    with suppress(OSError):
        return (path if path.exists() else leftovers(path)[0]).stat().st_mtime
    return 0.0


def _about(path: Path) -> str:
    try:
        verdict, facts = read_opening(path)
    except Problem:
        return "It cannot be opened."
    return f"{verdict} {facts}."
