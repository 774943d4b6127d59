"""The player's profile: the settings chosen in the app, and their record against the bots."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from ai.specs import LEVELS
from dragonwood_tui.config.display import UiSettings
from dragonwood_tui.engine.board import MAX_PLAYERS
from dragonwood_tui.support.files.schema import Count
from saves.outcome import TIE, WIN, Outcome
from saves.rating import LevelResults, RatingChange, fitted_rating, nearest_level
from saves.record import Record
from saves.side_file import SideFile
from saves.store import Store
from saves.streak import Streak, streak_on

FORMAT = 3
IDS_KEPT = 500
DAILY_ID = "daily-"  # with its date, a daily deal's id
_MISSED_GAMES = 30  # the most that are looked for, since opening each one replays it


class HeadToHead(Struct):
    """The player's games with one bot, and in how many they finished ahead of it or tied with it."""

    games: Count = 0
    ahead: Count = 0
    tied: Count = msgspec.field(default=0, name="level")


class ProfileData(Struct):
    """What a profile holds."""

    format: int = FORMAT
    # A setting chosen in the app holds until config.toml's value changes from what it was then.
    chosen: UiSettings = msgspec.field(default_factory=UiSettings)
    configured: UiSettings = msgspec.field(default_factory=UiSettings)
    record: dict[str, HeadToHead] = {}  # by the bot's name
    counted: list[str] = []  # the ids of the latest games
    rated_games: Count = 0
    rated: list[LevelResults] = []
    dailies: list[date] = []  # the dates of the daily deals that were finished on time

    @property
    def rating(self) -> float | None:
        """The player's rating, or None before their first rated game."""
        return fitted_rating(self.rated)

    @property
    def next_level(self) -> str:
        """The level to play next: the most even match, or the weakest for someone with no rating."""
        return LEVELS[0] if (rating := self.rating) is None else nearest_level(rating)

    @property
    def streak(self) -> Streak:
        """The player's run of daily deals, as it stands today."""
        return streak_on(date.today(), self.dailies)

    def add_rated(self, level: str, players: int, results: int, points: float) -> None:
        """Add results against a level at one size of table. Negative numbers take results away."""
        tally = next((each for each in self.rated if (each.level, each.players) == (level, players)), None)
        if tally is None:
            tally = LevelResults(level, players)
            self.rated.append(tally)
        tally.results = max(0, tally.results + results)
        tally.points += points


class Profile(SideFile[ProfileData]):
    """The `.profile` file in a folder of saves."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / ".profile", ProfileData, newest=FORMAT, table="configured")

    def load(self) -> ProfileData:
        """Read the file, and bring an older format up to date."""
        data = super().load()
        if data.format < 3:
            _migrate(data)
        return data

    def settings(self, configured: UiSettings) -> UiSettings:
        """Return the config's settings, with those chosen in the app laid over them."""
        return _settings_in_force(self.read(), configured)

    def choose(self, configured: UiSettings, changes: dict[str, object]) -> str:
        """Keep settings that were chosen in the app. Returns why that failed, or ""."""
        missed = self._missed_games()

        def change(data: ProfileData) -> None:
            data.chosen = msgspec.structs.replace(_settings_in_force(data, configured), **changes)
            data.configured = configured
            _add_games(data, missed)

        return self.edit(change)

    def count(self, record: Record) -> None:
        """Add a game to the record, once, if one person finished it against bots with no help.

        A daily deal adds to the streak even with help.
        """
        if _seat_to_count(record) is not None or record.daily:
            games = [*self._missed_games(), record]
            self.edit(lambda data: _add_games(data, games))

    def up_to_date(self) -> ProfileData:
        """Return the profile, with any games that could not be added when they ended."""
        if missed := self._missed_games():
            self.edit(lambda data: _add_games(data, missed))
        data = self.read()
        _add_games(data, missed)  # in case the file still cannot be written
        return data

    def record(self) -> dict[str, HeadToHead]:
        """Return the player's games with each bot, by its name."""
        return self.up_to_date().record

    def rating_change(self, record: Record) -> RatingChange | None:
        """Return what a game did to the rating, if it was rated and no game has been counted since."""
        data, outcome, seat = self.read(), record.outcome(), _seat_to_count(record)
        results = {} if seat is None else outcome.rated_results(seat)
        if not results or data.counted[-1:] != [record.id] or (after := data.rating) is None:
            return None
        for rival, result in results.items():
            data.add_rated(outcome.seats[rival].level, len(outcome.seats), -1, -result)
        before = data.rating
        return RatingChange(None if before is None else round(before), round(after), data.rated_games)

    def _missed_games(self) -> list[Record]:
        """Return the games that were saved as finished since the profile was last written.

        A full disk or a crash can keep such a game out of the record, so every write adds them first.
        """
        written = 0.0
        with suppress(OSError):
            written = self.path.stat().st_mtime
        return Store(self.path.parent).finished_since(written, limit=_MISSED_GAMES)


def _settings_in_force(data: ProfileData, configured: UiSettings) -> UiSettings:
    chosen = {
        name: getattr(data.chosen, name)
        for name in UiSettings.__struct_fields__
        if getattr(configured, name) == getattr(data.configured, name)
    }
    return msgspec.structs.replace(configured, **chosen)


def _seat_to_count(record: Record) -> int | None:
    """Return the player's seat, if this game belongs in their record."""
    outcome = record.outcome()
    return outcome.solo_seat if record.over and not outcome.assistance else None


def _finished_on_time(record: Record, day: date) -> bool:
    """Whether a daily deal was finished by the next day, so that a game may run past midnight."""
    finished = date.fromtimestamp(record.saved) if record.saved else date.today()
    return record.over and (finished - day).days <= 1


def _add_games(data: ProfileData, records: list[Record]) -> None:
    for record in records:
        if (day := record.daily) and _finished_on_time(record, day):
            data.dailies = sorted({*data.dailies, day})
        if (seat := _seat_to_count(record)) is not None and record.id not in data.counted:
            data.counted = [*data.counted, record.id][-IDS_KEPT:]
            _add_head_to_heads(data, record, seat)
            _add_rated_results(data, record.outcome(), seat)


def _add_head_to_heads(data: ProfileData, record: Record, seat: int) -> None:
    """Count the game once for each bot in it. A bot in several seats goes by the best of them."""
    outcome, by_bot = record.outcome(), defaultdict(list)
    for rival, theirs in enumerate(record.seats):
        if bot := theirs.bot:
            redefined = bot.name in LEVELS and not outcome.seats[rival].level
            by_bot[f"{bot.name} (custom)" if redefined else bot.name].append(outcome.result(seat, rival))
    for name, results in by_bot.items():
        tally = data.record.setdefault(name, HeadToHead())
        tally.games += 1
        if min(results) == WIN:
            tally.ahead += 1
        elif min(results) == TIE:
            tally.tied += 1


def _add_rated_results(data: ProfileData, outcome: Outcome, seat: int) -> None:
    if results := outcome.rated_results(seat):
        data.rated_games += 1
    for rival, result in results.items():
        data.add_rated(outcome.seats[rival].level, len(outcome.seats), 1, result)


def _migrate(data: ProfileData) -> None:
    """Fill in the rated results for format 1 or 2, which did not keep the sizes of tables.

    They kept a result for each rival, which is taken as a two-seat one, as it was then. The ids that format 2
    lists give the number of games, if there are enough of them to account for all the results. They also
    name the daily deals that were finished.
    """
    for game in data.counted:
        if game.startswith(DAILY_ID):
            with suppress(ValueError):
                data.dailies.append(date.fromisoformat(game.removeprefix(DAILY_ID)))
    data.rated = [
        LevelResults(name, players=2, results=tally.games, points=tally.ahead + TIE * tally.tied)
        for name, tally in data.record.items()
        if name in LEVELS
    ]
    data.rated_games = sum(tally.results for tally in data.rated)
    results, ids = sum(tally.games for tally in data.record.values()), len(data.counted)
    if ids < IDS_KEPT and results <= ids * (MAX_PLAYERS - 1):
        data.rated_games = min(data.rated_games, ids)
