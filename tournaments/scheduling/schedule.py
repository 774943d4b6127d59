"""Who plays whom, and on which deals. Every seed is fixed here, before any game is played."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from math import comb

from ai.specs import BotSpec
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, plural
from tournaments.scheduling.balance import balanced

MAX_ENTRANTS = 64
MAX_LINEUPS = 5_000
MAX_GAMES = 100_000_000


@dataclass(frozen=True)
class Lineup:
    """Everything that a worker needs to play some bots against each other."""

    bots: tuple[BotSpec, ...]
    salt: int  # with a deal's number, this makes its seed
    variants: tuple[str, ...] = ()
    time_limit: float = 0.0
    game_time_limit: float = 0.0
    quiet: bool = False  # whether the prints of users' bots are lost
    sides: tuple[int, ...] = ()  # in a comparison, by place: 1 for NEW, -1 for OLD, and 0 for a rival

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(bot.name for bot in self.bots)


def salt_of(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8], "big") >> 1


@dataclass(frozen=True)
class Schedule:
    """A round robin of every line-up of `players` entrants; with just that many, it is a match."""

    entrants: tuple[BotSpec, ...]
    players: int
    games: int  # asked for, in each line-up
    seed: int
    variants: tuple[str, ...] = ()
    time_limit: float = 2.0
    game_time_limit: float = 0.0  # 0 is none
    most_lineups: int = 0  # a balanced choice of this many; 0 is all

    def __post_init__(self) -> None:
        self.check_seats()
        entrants = len(self.entrants)
        if entrants < self.players:
            raise BadInput(
                f"{self.players} seats need at least {self.players} bots, not {entrants}. Add some."
            )
        lineups = self._lineup_count
        games = lineups * self.deals * self.players
        if entrants > MAX_ENTRANTS or lineups > MAX_LINEUPS or games > MAX_GAMES:
            advice = (
                " --lineups N plays only some." if lineups > MAX_LINEUPS and not self.most_lineups else ""
            )
            raise BadInput(
                f"That is {plural(games, 'game')} in {plural(lineups, 'line-up')} of {entrants} entrants. "
                f"Keep to {MAX_GAMES:,} games, {MAX_LINEUPS:,} line-ups and {MAX_ENTRANTS} entrants.{advice}"
            )
        if lineups < (least := -(-entrants // self.players)):
            raise BadInput(f"--lineups {lineups} cannot seat all {entrants} bots. Give at least {least}.")

    def check_seats(self) -> None:
        if not MIN_PLAYERS <= self.players <= MAX_PLAYERS:
            raise BadInput(f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} seats, not {self.players}.")

    @property
    def _lineup_count(self) -> int:
        every = comb(len(self.entrants), self.players)
        return min(every, self.most_lineups or every)

    @property
    def deals(self) -> int:
        return -(-self.games // self.players)

    @property
    def total(self) -> int:
        """Games in all."""
        return self.deals * self.players * len(self.groups)

    @cached_property
    def groups(self) -> list[tuple[BotSpec, ...]]:
        """Each line-up's bots, in the order that the user named them."""
        by_name = _by_name(self.entrants)
        chosen = balanced(len(by_name), self.players, self._lineup_count, salt_of("lineups", self.seed))
        groups = sorted(sorted(by_name[place] for place in group) for group in chosen)
        return [tuple(self.entrants[place] for place in group) for group in groups]

    @cached_property
    def lineups(self) -> list[Lineup]:
        """The same, sorted by name and salted by those names alone, so no other entrant affects them."""
        sorted_groups = [tuple(group[place] for place in _by_name(group)) for group in self.groups]
        return [
            self.lineup(bots, salt_of(self.seed, [fold(bot.name) for bot in bots])) for bots in sorted_groups
        ]

    def lineup(self, bots: tuple[BotSpec, ...], salt: int) -> Lineup:
        return Lineup(bots, salt, self.variants, self.time_limit, self.game_time_limit)

    def places(self, index: int) -> list[int]:
        """Where each bot of a line-up stands in its group."""
        return _by_name(self.groups[index])

    def number(self, index: int, game: int) -> int:
        """The number, from 1 in the whole run, of a line-up's game, which counts from 0."""
        return index * self.deals * self.players + game + 1


def _by_name(bots: tuple[BotSpec, ...]) -> list[int]:
    return sorted(range(len(bots)), key=lambda place: fold(bots[place].name))
