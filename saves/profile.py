"""What outlasts a game: the settings chosen in the app, and a player's record against each bot."""

from contextlib import suppress
from pathlib import Path

import filelock
import msgspec
import tomli_w
from msgspec import Struct

from dragonwood_tui.config.display import UiSettings
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.reading import parse_toml, read_text
from dragonwood_tui.support.schema import Count, NewerFormat, check_format, convert
from dragonwood_tui.support.writing import write_atomically
from saves.record import Record

FORMAT = 1


class Score(Struct):
    games: Count = 0
    ahead: Count = 0
    level: Count = 0


class _File(Struct):
    format: int = FORMAT
    # A setting chosen in the app holds until config.toml's value changes from what it was then.
    chosen: UiSettings = msgspec.field(default_factory=UiSettings)
    configured: UiSettings = msgspec.field(default_factory=UiSettings)
    record: dict[str, Score] = {}


class Profile:
    """Read afresh for each use, since two copies of the game may share it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / ".profile"

    def _load(self) -> _File:
        if not self.path.exists():
            return _File()
        data = parse_toml(read_text(self.path), self.path)
        check_format(data, FORMAT, self.path, "configured")
        return convert(data, _File, self.path)

    def _read(self) -> _File:
        with suppress(BadInput, OSError):  # no reason to keep anyone from playing
            return self._load()
        return _File()

    def settings(self, configured: UiSettings) -> UiSettings:
        file = self._read()
        holding = [
            n for n in UiSettings.__struct_fields__ if getattr(configured, n) == getattr(file.configured, n)
        ]
        return msgspec.structs.replace(configured, **{name: getattr(file.chosen, name) for name in holding})

    def record(self) -> dict[str, Score]:
        return self._read().record

    def update(
        self, configured: UiSettings, changes: dict[str, object], finished: Record | None = None
    ) -> str:
        """Keep these settings and this result. Returns why they could not be kept, or ""."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.path.with_name(".profile.lock"), timeout=1):
                try:
                    file = self._load()
                except NewerFormat as error:
                    return str(error)
                except BadInput:
                    self.path.replace(self.path.with_name(".profile.damaged"))
                    file = _File()
                file.chosen = msgspec.structs.replace(self.settings(configured), **changes)
                file.configured = configured
                if finished:
                    _count(file.record, finished)
                write_atomically(self.path, tomli_w.dumps(msgspec.to_builtins(file)))
        except OSError as error:
            return cause(error)
        return ""


def _count(scores: dict[str, Score], record: Record) -> None:
    """A game counts when one person played it, once for each bot at the table."""
    if len(record.people) == 1:
        winners = record.game.winners()
        places = [(seat in winners, score) for seat, score in enumerate(record.game.scores())]
        mine = places[record.people[0]]
        for seat, theirs in zip(record.seats, places, strict=True):
            if seat.bot:
                score = scores.setdefault(seat.bot.name, Score())
                score.games += 1
                score.ahead += mine > theirs
                score.level += mine == theirs
