"""What outlasts a game: the settings chosen in the app, and how the player's games ended."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec
import tomli_w
from msgspec import Meta, Struct

from dragonwood_tui.config.display import UiSettings
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.reading import parse_toml, read_text
from dragonwood_tui.support.schema import Count, NewerFormat, check_format, convert
from dragonwood_tui.support.writing import write_atomically
from saves.record import Record

FORMAT = 2
GAMES_KEPT = 500


class Score(Struct):
    games: Count = 0
    ahead: Count = 0
    level: Count = 0


class Game(Struct, omit_defaults=True):
    """A game that has been counted."""

    id: str
    date: str
    accuracy: Annotated[float, Meta(ge=-1, le=1)] = -1.0  # until it has been reviewed


class Contents(Struct):
    format: int = FORMAT
    # A setting chosen in the app holds until config.toml's value changes from what it was then.
    chosen: UiSettings = msgspec.field(default_factory=UiSettings)
    configured: UiSettings = msgspec.field(default_factory=UiSettings)
    record: dict[str, Score] = {}
    games: list[Game] = []  # the latest, oldest first


class Profile:
    """Read afresh for each use, since two copies of the game may share it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / ".profile"

    def _load(self) -> Contents:
        if not self.path.exists():
            return Contents()
        data = parse_toml(read_text(self.path), self.path)
        check_format(data, FORMAT, self.path, "configured")
        return convert(data, Contents, self.path)

    def read(self) -> Contents:
        with suppress(BadInput, OSError):  # no reason to keep anyone from playing
            return self._load()
        return Contents()

    def edit(self, change: Callable[[Contents], None]) -> str:
        """Returns why the change could not be kept, or ""."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with Lock(self.path.with_name(".profile.lock"), timeout=1):
                try:
                    contents = self._load()
                except NewerFormat as error:
                    return str(error)
                except BadInput:
                    self.path.replace(self.path.with_name(".profile.damaged"))
                    contents = Contents()
                change(contents)
                contents.format = FORMAT
                write_atomically(self.path, tomli_w.dumps(msgspec.to_builtins(contents)))
        except OSError as error:
            return cause(error)
        return ""

    def settings(self, configured: UiSettings) -> UiSettings:
        return _in_force(self.read(), configured)

    def choose(self, configured: UiSettings, changes: dict[str, object]) -> str:
        def change(contents: Contents) -> None:
            contents.chosen = msgspec.structs.replace(_in_force(contents, configured), **changes)
            contents.configured = configured

        return self.edit(change)

    def record(self) -> dict[str, Score]:
        return self.read().record

    def count(self, record: Record) -> None:
        """Add a finished game to the record, if it counts and has not been counted."""
        if counts(record):
            self.edit(lambda contents: _count(contents, record))


def _in_force(contents: Contents, configured: UiSettings) -> UiSettings:
    names = [
        n for n in UiSettings.__struct_fields__ if getattr(configured, n) == getattr(contents.configured, n)
    ]
    return msgspec.structs.replace(configured, **{name: getattr(contents.chosen, name) for name in names})


def counts(record: Record) -> bool:
    """Whether one person played this game to its end against bots, unhelped."""
    alone = len(record.people) == 1 and not any(seat.left for seat in record.seats)
    return record.over and alone and not record.helped


def _count(contents: Contents, record: Record) -> None:
    if any(game.id == record.id for game in contents.games):
        return
    contents.games = [*contents.games, Game(record.id, date.today().isoformat())][-GAMES_KEPT:]
    places = record.places()
    mine = places[record.people[0]]
    for seat, theirs in zip(record.seats, places, strict=True):
        if seat.bot:
            score = contents.record.setdefault(seat.bot.name, Score())
            score.games += 1
            score.ahead += mine > theirs
            score.level += mine == theirs
