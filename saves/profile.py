"""What outlasts a game: the settings chosen in the app, and how the player's games ended."""

from pathlib import Path

import msgspec
from msgspec import Struct

from dragonwood_tui.config.display import UiSettings
from dragonwood_tui.support.schema import Count
from saves.record import Record
from saves.side_file import SideFile

FORMAT = 2
GAMES_KEPT = 500


class Score(Struct):
    games: Count = 0
    ahead: Count = 0
    level: Count = 0


class Contents(Struct):
    format: int = FORMAT
    # A setting chosen in the app holds until config.toml's value changes from what it was then.
    chosen: UiSettings = msgspec.field(default_factory=UiSettings)
    configured: UiSettings = msgspec.field(default_factory=UiSettings)
    record: dict[str, Score] = {}
    counted: list[str] = []  # the ids of the latest games


class Profile(SideFile[Contents]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / ".profile", Contents, FORMAT, "configured")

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
    outcome = record.outcome()
    return record.over and outcome.solo_seat is not None and not outcome.assistance


def _count(contents: Contents, record: Record) -> None:
    if record.id in contents.counted:
        return
    contents.counted = [*contents.counted, record.id][-GAMES_KEPT:]
    places = [-seat.place for seat in record.outcome().seats]
    mine = places[record.people[0]]
    for seat, theirs in zip(record.seats, places, strict=True):
        if seat.bot:
            score = contents.record.setdefault(seat.bot.name, Score())
            score.games += 1
            score.ahead += mine > theirs
            score.level += mine == theirs
