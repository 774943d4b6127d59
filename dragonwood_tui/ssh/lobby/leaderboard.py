"""A server's ratings: by key, on Elo's scale, against each other and the levels, which never move."""

import logging
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import tomli_w
from msgspec import Meta, Struct

from ai import specs
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.schema import Count, check_format, convert
from dragonwood_tui.support.text import printable
from dragonwood_tui.support.writing import write_atomically
from dragonwood_tui.words.cast import CAST
from saves.record import Record

log = logging.getLogger("dragonwood")
FORMAT = 1
SHOWN = 50
_REMEMBERED = 2000  # games, which is far more than the lobby ever opens again
_STEP, _FIRST_STEP, _SETTLED = 32, 64, 10  # the most that a game moves a rating, before and after that many


class Leader(Struct):
    key: str
    name: str
    rating: Annotated[float, Meta(ge=-1e5, le=1e5)]
    games: Count = 0
    wins: Count = 0


class _File(Struct):
    format: int = FORMAT
    counted: list[str] = []  # the ids of the latest games
    leaders: list[Leader] = []


class LeaderboardRow(NamedTuple):
    name: str
    rating: int
    games: int  # 0 for a level
    wins: int
    fingerprint: str


class Leaderboard:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = _File()

    def load(self) -> None:
        if self.path.exists():
            try:
                data = parse_toml(read_text(self.path, 16 * MEGABYTE), self.path)
                check_format(data, FORMAT, self.path, "leaders")
                self.file = convert(data, _File, self.path)
            except BadInput as error:
                raise BadInput(f"{error} Mend it, or move it away to start a new leaderboard.") from None

    def count(self, record: Record) -> None:
        """Rate a finished game, unless it was helped or has been counted."""
        if not record.over or record.outcome().assistance or record.id in self.file.counted:
            return
        known, places = (
            {leader.key: leader for leader in self.file.leaders},
            [-seat.place for seat in record.outcome().seats],
        )
        people = {
            index: known.get(seat.fingerprint) or Leader(seat.fingerprint, seat.name, specs.RATINGS["normal"])
            for index, seat in enumerate(record.seats)
            if seat.fingerprint
        }
        marks = {n: specs.RATINGS[seat.level] for n, seat in enumerate(record.outcome().seats) if seat.level}
        before = marks | {index: leader.rating for index, leader in people.items()}
        if len(before) < 2:
            return
        for index, leader in people.items():
            surprises = [
                (1 + (places[index] > places[other]) - (places[index] < places[other])) / 2
                - 1 / (1 + 10 ** ((theirs - before[index]) / 400))
                for other, theirs in before.items()
                if other != index
            ]
            step = _FIRST_STEP if leader.games < _SETTLED else _STEP
            leader.rating = round(leader.rating + step * sum(surprises) / len(surprises), 1)
            leader.name, leader.games = record.seats[index].name, leader.games + 1
            leader.wins += index in record.outcome().winners
            known[leader.key] = leader
        self.file = _File(FORMAT, [*self.file.counted, record.id][-_REMEMBERED:], list(known.values()))
        try:
            write_atomically(self.path, tomli_w.dumps(msgspec.to_builtins(self.file)), private=True)
        except OSError as error:
            log.warning("Cannot write %s: %s. The next game tries again.", self.path, cause(error))

    def rows(self, fingerprint: str) -> list[LeaderboardRow]:
        """The best, this guest and the levels, in order."""
        ranked = sorted(self.file.leaders, key=lambda leader: -leader.rating)
        shown = [leader for place, leader in enumerate(ranked) if place < SHOWN or leader.key == fingerprint]
        people = [
            LeaderboardRow(printable(each.name), round(each.rating), each.games, each.wins, each.key)
            for each in shown
        ]
        levels = [
            LeaderboardRow(f"{CAST[name].name} ({name})", round(specs.RATINGS[name]), 0, 0, "")
            for name in specs.LEVELS
        ]
        return sorted([*people, *levels], key=lambda row: -row.rating)
