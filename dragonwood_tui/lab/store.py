"""The results on disk. Those made in the game are numbered, in a folder of their own among the saves."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path

import filelock
from msgspec.structs import asdict, replace

from dragonwood_tui.config.settings import expand
from dragonwood_tui.lab import wording
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.text import printable
from tournaments.results import resuming
from tournaments.results.journal import journal_path, read_journal
from tournaments.results.standings import RunInfo, Settings, Standings, read_standings
from tournaments.results.summary import summarise

_OWN = re.compile(r"run-([1-9][0-9]{0,8})\.toml")


@dataclass(frozen=True)
class Result:
    """A run in a list."""

    path: Path
    name: str
    when: str
    about: str


class RunStore:
    def __init__(self, account: Account) -> None:
        self.folder = account.store.folder / "tournaments"
        self.usual = expand(account.config.tournament.out)

    def numbered(self, number: int) -> Path:
        return self.folder / f"run-{number}.toml"

    def owns(self, path: Path) -> bool:
        return bool(_OWN.fullmatch(path.name)) and path.parent.resolve() == self.folder.resolve()

    def name_of(self, path: Path) -> str:
        return path.stem if self.owns(path) else printable(path.name)

    def find(self, text: str) -> Path:
        """One of these by its name or number, or else any file by its path."""
        own = _OWN.fullmatch(f"run-{text.lower().removeprefix('run-').removesuffix('.toml')}.toml")
        return self.numbered(int(own[1])) if own and int(own[1]) in self._numbers() else expand(text)

    def _numbers(self) -> list[int]:
        names = [path.name.removesuffix(".journal") for path in self.folder.glob("run-*")]
        return sorted({int(own[1]) for name in names if (own := _OWN.fullmatch(name))})

    def results(self) -> list[Result]:
        """The config's file if there is one, and these, the latest first. One that is damaged says so."""
        paths = [self.numbered(number) for number in reversed(self._numbers())]
        with suppress(OSError):
            paths += [self.usual] * (self.usual.is_file() and not self.owns(self.usual))
        sources = {path: self._source(path) for path in paths}
        written = {path: _written(source) for path, source in sources.items()}
        return [
            Result(
                path,
                self.name_of(path),
                time.strftime("%Y-%m-%d %H:%M", time.localtime(written[path])),
                _summary(sources[path], sources[path] != path, written[path]),
            )
            for path in sorted(paths, key=lambda path: -written[path])
        ]

    def read(self, path: Path) -> Standings:
        source = self._source(path)
        return _read(source, source != path)

    def _source(self, path: Path) -> Path:
        """A run that was killed has its last games in its journal alone."""
        ahead = self.owns(path) and _written(journal_path(path)) > _written(path)
        return journal_path(path) if ahead else path

    def claim(self) -> tuple[Path, Lock]:
        """A name that no file has, and the right to write it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for number in count(max(self._numbers(), default=0) + 1):
            path = self.numbered(number)
            with suppress(Problem):
                lock = self.hold(path)
                if not (path.exists() or journal_path(path).exists()):
                    return path, lock
                lock.release()
        raise AssertionError

    def hold(self, path: Path) -> Lock:
        lock = Lock(_lock_path(path))
        try:
            lock.acquire()
        except filelock.Timeout:
            raise Problem(f"Another Dragonwood is playing {path.stem}. Stop it there first.") from None
        return lock

    def delete(self, path: Path) -> None:
        lock = self.hold(path)
        try:
            journal_path(path).unlink(missing_ok=True)
            path.unlink(missing_ok=True)
        finally:
            lock.release()
        with suppress(OSError):
            _lock_path(path).unlink()


def _lock_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.lock")


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _read(source: Path, is_journal: bool) -> Standings:
    if not is_journal:
        return read_standings(source)
    earlier = read_journal(source)
    recorded, schedule = earlier.settings, earlier.settings.schedule()
    earlier.settings = Settings.of(schedule)  # no code is read here, so no checksum can be compared
    journal = resuming.resume(earlier, schedule, False, source).journal
    standings = summarise(schedule, journal.tallies, RunInfo(journal.seconds), journal.leads)
    standings.tournament = replace(standings.tournament, **asdict(recorded))
    return standings


@lru_cache(maxsize=1024)
def _summary(source: Path, is_journal: bool, written: float) -> str:
    try:
        return wording.summary(_read(source, is_journal))
    except Problem:
        return "cannot be opened"
