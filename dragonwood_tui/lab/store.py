"""Runs on disk. Those made in the game are numbered, in a folder of their own among the saves."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path

import filelock
from msgspec.structs import asdict, replace

from dragonwood_tui.config.settings import expand
from dragonwood_tui.lab.changes import describe_changes
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.locks import Lock
from dragonwood_tui.support.shell import shell_words
from dragonwood_tui.support.text import local_time, printable
from tournaments.reports.building import report_of
from tournaments.results import resuming
from tournaments.results.backup import standings_in
from tournaments.results.journal import journal_path, read_journal
from tournaments.results.standings import Settings, Standings, read_standings
from tournaments.results.summary import summarise

_NUMBERED = re.compile(r"run-([1-9][0-9]{0,8})\.toml")
_COMMANDS = """\
Tournaments have commands of their own, which print plain lines. Quit, and type one of these:
  dragonwood tournament run: find out which bot plays best.
  dragonwood bots: list the bots, with any that you have kept. Add a name to read one.
  dragonwood bots --examples: bots of rules, to copy into a config.toml and change.
  dragonwood tournament compare mine tuned: find out whether your bot is the better.
  dragonwood tournament explain mine: find the habits that cost it most.
Add --help to any of them for more."""


@dataclass(frozen=True)
class RunSummary:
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
        return self.folder / f"run-{number}.toml"

    def owns(self, path: Path) -> bool:
        """Tell whether a path is one of this store's runs."""
        return bool(_NUMBERED.fullmatch(path.name)) and path.parent.resolve() == self.folder.resolve()

    def name_of(self, path: Path) -> str:
        """Return what to call a run's file when talking to the player."""
        return path.stem if self.owns(path) else printable(path.name)

    def find(self, text: str) -> Path:
        """Return the path of a run here, by its name or number. Any other text is taken as a path."""
        own = _NUMBERED.fullmatch(f"run-{text.lower().removeprefix('run-').removesuffix('.toml')}.toml")
        return self.numbered(int(own[1])) if own and int(own[1]) in self._numbers() else expand(text)

    def _numbers(self) -> list[int]:
        names = [path.name.removesuffix(".journal") for path in self.folder.glob("run-*")]
        return sorted({int(own[1]) for name in names if (own := _NUMBERED.fullmatch(name))})

    def results(self) -> list[RunSummary]:
        """List these runs and the command's standings file, the latest first. A damaged one says so."""
        paths = [self.numbered(number) for number in reversed(self._numbers())]
        with suppress(OSError):
            if self.configured.is_file() and not self.owns(self.configured):
                paths.append(self.configured)
        sources = {path: self._source(path) for path in paths}
        modified = {path: _modified(source) for path, source in sources.items()}
        return [
            RunSummary(
                path,
                self.name_of(path),
                local_time(modified[path]),
                _summary(path, sources[path], modified[path]),
            )
            for path in sorted(paths, key=lambda path: -modified[path])
        ]

    def commands(self) -> list[str]:
        """Name the commands that do what the Tournament menu does, with the latest of its results."""
        latest = [self.numbered(number) for number in self._numbers()[:-4:-1]]
        shown = [f"  {shell_words('dragonwood', 'tournament', 'show', str(path))}" for path in latest]
        return [_COMMANDS, "The latest results from the Tournament menu:", *shown] if shown else [_COMMANDS]

    def read(self, path: Path) -> Standings:
        """Read a run's standings, from this store or anywhere else."""
        return _read(path, self._source(path))

    def _source(self, path: Path) -> Path:
        """Return the file to read a run from. After a kill, only its journal has the last games."""
        newer = self.owns(path) and _modified(journal_path(path)) > _modified(path)
        return journal_path(path) if newer else path

    def reserve(self) -> tuple[Path, Lock]:
        """Choose an unused path for a new run, and lock it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for number in count(max(self._numbers(), default=0) + 1):
            path = self.numbered(number)
            with suppress(Problem):
                lock = self.lock(path)
                if not (path.exists() or journal_path(path).exists()):
                    return path, lock
                lock.release()
        raise AssertionError

    def lock(self, path: Path) -> Lock:
        """Lock a run, so that no other copy of the game plays or deletes it."""
        lock = Lock(_lock_path(path))
        try:
            lock.acquire()
        except filelock.Timeout:
            raise Problem(f"Another Dragonwood is playing {path.stem}. Stop it there first.") from None
        return lock

    def delete(self, path: Path) -> None:
        """Delete a run and its journal, unless it is being played."""
        lock = self.lock(path)
        try:
            journal_path(path).unlink(missing_ok=True)
            path.unlink(missing_ok=True)
        finally:
            lock.release()
        with suppress(OSError):
            _lock_path(path).unlink()


def _lock_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.lock")


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _read(path: Path, source: Path) -> Standings:
    """Read the run at `path` from `source`, which is that file or its journal."""
    if source == path:
        return read_standings(source)
    earlier = read_journal(source)
    recorded, schedule = earlier.settings, earlier.settings.schedule()
    earlier.settings = Settings.of(schedule)  # no code is read here, so no checksum can be compared
    resumed = resuming.resume(earlier, schedule, source)
    standings = summarise(resumed.schedule, resumed.journal)
    standings.tournament = replace(standings.tournament, **asdict(recorded))
    if last_written := standings_in(path):  # a journal does not list the entries that were left out
        standings.left_out = last_written.left_out
    return standings


@lru_cache(maxsize=1024)
def _summary(path: Path, source: Path, modified: float) -> str:
    """Describe a run in a few words. `modified` is only there to expire the cache."""
    try:
        standings = _read(path, source)
    except Problem:
        return "cannot be opened"
    report = report_of(standings)
    outcome = "unfinished" if report.warning else report.headline
    return printable(f"{outcome}: {describe_changes(standings) or ', '.join(report.size)}")
