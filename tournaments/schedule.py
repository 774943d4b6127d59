"""Who plays whom, and on which deals. Every seed is fixed here, before any game is played."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

from ai.specs import BotSpec
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, plural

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

    def __post_init__(self) -> None:
        entrants = len(self.entrants)
        if not MIN_PLAYERS <= self.players <= MAX_PLAYERS:
            raise BadInput(f"A game has {MIN_PLAYERS} to {MAX_PLAYERS} seats, not {self.players}.")
        if entrants < self.players:
            raise BadInput(
                f"{self.players} seats need at least {self.players} bots, not {entrants}. Add some."
            )
        lineups = comb(entrants, self.players)
        games = lineups * self.deals * self.players
        if entrants > MAX_ENTRANTS or lineups > MAX_LINEUPS or games > MAX_GAMES:
            raise BadInput(
                f"That is {plural(games, 'game')} in {plural(lineups, 'line-up')} of {entrants} entrants. "
                f"Keep to {MAX_GAMES:,} games, {MAX_LINEUPS:,} line-ups and {MAX_ENTRANTS} entrants."
            )

    @property
    def deals(self) -> int:
        return -(-self.games // self.players)

    @cached_property
    def groups(self) -> list[tuple[BotSpec, ...]]:
        """Each line-up's bots, in the order that the user named them."""
        return list(combinations(self.entrants, self.players))

    @cached_property
    def lineups(self) -> list[Lineup]:
        """The same, sorted by name and salted by those names alone, so no other entrant affects them."""
        lineups = []
        for group in self.groups:
            bots = tuple(group[place] for place in sorted_places(group))
            salt = salt_of(self.seed, [fold(bot.name) for bot in bots])
            lineups.append(Lineup(bots, salt, self.variants, self.time_limit))
        return lineups


def sorted_places(group: tuple[BotSpec, ...]) -> list[int]:
    return sorted(range(len(group)), key=lambda place: fold(group[place].name))
