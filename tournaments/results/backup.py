"""Decides whether the file that a new result replaces is worth keeping, and under which name."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from dragonwood_tui.support.errors import BadInput
from tournaments.results.resuming import continues
from tournaments.results.standings import Standings, read_standings
from tournaments.scheduling.schedule import Schedule


@dataclass(frozen=True)
class Backup:
    """A file that is to be renamed, to make way for new standings."""

    file: Path
    kept_as: Path
    was_standings: bool

    @property
    def note(self) -> str:
        """The sentence that tells the user."""
        if self.was_standings:
            return f"The earlier standings are kept as {self.kept_as}."
        return f"{self.file} held something other than standings, which is kept as {self.kept_as}."


def standings_in(path: Path) -> Standings | None:
    """Read a standings file, or return None if the path holds anything else, or nothing."""
    try:
        return read_standings(path) if path.is_file() else None
    except BadInput:
        return None


def backup_for(out: Path, new: Standings, schedule: Schedule, *, resumed: bool) -> Backup | None:
    """The backup to make before `new` is written to `out`, or None if nothing would be lost.

    The file's content decides. `resumed` alone cannot, since a run that was killed before it wrote any
    standings resumes from its journal while `out` still holds those of another run.
    """
    file = out.resolve() if out.is_symlink() else out
    if not (file.is_file() and file.stat().st_size):
        return None
    old = standings_in(file)
    if old and old.tournament.games <= new.tournament.games:
        identical = replace(old, run=new.run) == new
        shorter = not old.tournament.complete and old.tournament.settings() == new.tournament.settings()
        if identical or shorter or (resumed and continues(schedule, old)):
            return None
    return Backup(file, backup_name(file, standings_in), was_standings=old is not None)


def backup_name(file: Path, is_older_result: Callable[[Path], object]) -> Path:
    """FILE.bak, which may replace an older result. If it holds anything else, FILE.bak2, and so on."""
    names = (file.with_name(f"{file.name}.bak{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not name.exists() or is_older_result(name))
