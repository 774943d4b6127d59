"""Who plays whom, and on which deals. Every seed is fixed here, before any game is played."""

import hashlib
import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import comb
from typing import NamedTuple, Self

from msgspec import Struct

from ai.specs import BotSpec
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.cards import STANDARD_DECK, Deck, ForestCard
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import Count, Name
from dragonwood_tui.support.text import fold, plural, quoted
from tournaments.scheduling.balance import Group, balanced

MAX_ENTRANTS = 64
MAX_LINEUPS = 5_000
MAX_GAMES = 100_000_000

_balanced = lru_cache(maxsize=64)(balanced)  # it is slow, and every stage of a run asks again


class TooManyLineups(BadInput):
    """A round robin is too large to play whole, though a choice of its line-ups could be played."""


def check_game_count(games: int) -> None:
    """Refuse an experiment of more games in all than a run may have."""
    if games > MAX_GAMES:
        raise BadInput(f"That is {games:,} games. Keep to {MAX_GAMES:,}.")


def salt_of(*parts: object) -> int:
    """Hash some JSON values into a 63-bit number that is the same on every machine."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8], "big") >> 1


@dataclass(frozen=True)
class Conditions:
    """What all the games of a run have in common, whoever plays them."""

    players: int
    seed: int
    variants: tuple[str, ...] = ()
    time_limit: float = 2.0
    game_time_limit: float = 0.0  # 0 is no limit
    deck: Deck = STANDARD_DECK
    config: str = field(default="", compare=False)  # the file that was in force, for reports to name

    def lineup(self, bots: Sequence[BotSpec], salt: int, sides: tuple[int, ...] = ()) -> "Lineup":
        """A line-up of these bots under these conditions."""
        return Lineup(tuple(bots), self, salt, sides)

    def rules(self, players: int) -> Rules:
        """The rules of a game under these conditions, but with this many players."""
        return Rules(players, self.variants, self.deck)

    def in_words(self) -> list[str]:
        """Describe them for a report, as in "2 seats", "seed 1" and "short game"."""
        variants = [variant.replace("_", " ") for variant in self.variants]
        changed = [] if self.deck is STANDARD_DECK else ["changed cards"]
        return [f"{self.players} seats", f"seed {self.seed}", *variants, *changed]

    def deals_for(self, games: int) -> int:
        """How many deals give at least this many games. A deal is played once from every seat."""
        return -(-games // self.players)


@dataclass(frozen=True)
class Lineup:
    """Everything that a worker needs to play some bots against each other."""

    bots: tuple[BotSpec, ...]
    conditions: Conditions
    salt: int  # with a deal's number, this makes its seed
    sides: tuple[int, ...] = ()  # in a comparison, by place: 1 for NEW, -1 for OLD, and 0 for a rival

    def rules(self, head_start: tuple[int, ForestCard] | None = None) -> Rules:
        """The rules of its games."""
        return Rules(len(self.bots), self.conditions.variants, self.conditions.deck, head_start)

    @property
    def names(self) -> tuple[str, ...]:
        """The bots' names, by place."""
        return tuple(bot.name for bot in self.bots)


# A run numbers its games from 1, through its line-ups in turn. Each extension is a new stage, which numbers
# only the games that it adds. So once a game has a number, no other game of that run ever gets it.


class Stage(Struct, frozen=True, omit_defaults=True):
    """What a run was, before it was extended."""

    entrants: tuple[Name, ...]
    games_per_lineup: Count
    lineups: Count = 0  # a balanced choice of this many; 0 is all
    replaced: tuple[Name, ...] = ()  # the bots whose games the next stage dropped, or played again
    chosen: tuple[tuple[Count, ...], ...] = ()  # as in `Schedule`


class Block(NamedTuple):
    """Consecutive games of one line-up, which have consecutive numbers."""

    number: int  # of the first
    games: range  # within the line-up, from 0
    bots: tuple[str, ...]  # sorted
    replaced: str = ""  # a bot that has been replaced or dropped since, so that these games are void


def number_in(blocks: Sequence[Block], game: int) -> int:
    """The number of a game, given its line-up's blocks."""
    block = next((block for block in blocks if game < block.games.stop), blocks[-1])
    return block.number + game - block.games.start


@dataclass(frozen=True)
class Schedule:
    """A round robin of every line-up of different entrants. With one entrant a seat, it is a match.

    The other kind of run is a `Comparison`. `tournaments.planning` builds each from a config.
    """

    entrants: tuple[BotSpec, ...]
    conditions: Conditions
    games: int  # asked for, in each line-up
    most_lineups: int = 0  # play a balanced choice of this many; 0 is all
    # In place of that choice: the entrants' indexes in each line-up, once some have been added or dropped.
    chosen: tuple[Group, ...] = field(default=(), kw_only=True)
    earlier: tuple[Stage, ...] = field(default=(), kw_only=True)  # of an extended run, whose numbers stay

    def __post_init__(self) -> None:
        entrants = len(self.entrants)
        if entrants < self.players:
            raise BadInput(
                f"{self.players} seats need at least {self.players} bots, not {entrants}. Add some."
            )
        lineups = self._lineup_count
        games = lineups * self.games_per_lineup
        if entrants > MAX_ENTRANTS or lineups > MAX_LINEUPS or games > MAX_GAMES:
            raise (TooManyLineups if lineups > MAX_LINEUPS and not self.most_lineups else BadInput)(
                f"That is {plural(games, 'game')} in {plural(lineups, 'line-up')} of {entrants} entrants. "
                f"Keep to {MAX_GAMES:,} games, {MAX_LINEUPS:,} line-ups and {MAX_ENTRANTS} entrants."
            )
        if lineups < (least := -(-entrants // self.players)):
            raise BadInput(
                f"{plural(lineups, 'line-up')} cannot seat all {entrants} bots. Give at least {least}."
            )
        everyone = set(range(entrants))
        if not all(len(everyone.intersection(group)) == len(group) == self.players for group in self.chosen):
            raise BadInput("The chosen line-ups do not fit the entrants and the seats.")

    @property
    def _lineup_count(self) -> int:
        return len(self.chosen) or min(self.possible_lineups, self.most_lineups or self.possible_lineups)

    @property
    def possible_lineups(self) -> int:
        """The line-ups that it would have, if it played them all."""
        return comb(len(self.entrants), self.players)

    @property
    def players(self) -> int:
        """The seats at each game."""
        return self.conditions.players

    @property
    def deals(self) -> int:
        """The deals in each line-up."""
        return self.conditions.deals_for(self.games)

    @property
    def games_per_lineup(self) -> int:
        """`games`, rounded up to fill whole deals."""
        return self.deals * self.players

    @property
    def total(self) -> int:
        """The games in all line-ups together."""
        return self.games_per_lineup * len(self.groups)

    @cached_property
    def groups(self) -> list[tuple[BotSpec, ...]]:
        """Each line-up's bots, in the order that the user named them."""
        groups = [list(group) for group in self.chosen]
        if not groups:
            by_name = sorted(range(len(self.entrants)), key=lambda place: fold(self.entrants[place].name))
            salt = salt_of("lineups", self.conditions.seed)
            sample = _balanced(len(by_name), self.players, self._lineup_count, salt)
            groups = sorted(sorted(by_name[place] for place in group) for group in sample)
        return [tuple(self.entrants[place] for place in group) for group in groups]

    @cached_property
    def lineups(self) -> list[Lineup]:
        """The `groups` as they are played.

        Each is sorted by name and salted by those names alone, so no other entrant affects its deals.
        """
        lineups = []
        for group in self.groups:
            bots = sorted(group, key=lambda bot: fold(bot.name))
            salt = salt_of(self.conditions.seed, [fold(bot.name) for bot in bots])
            lineups.append(self.conditions.lineup(bots, salt))
        return lineups

    @cached_property
    def _lineup_indexes(self) -> dict[tuple[str, ...], int]:
        """Each line-up's index, by its sorted names."""
        return {tuple(sorted(bot.name for bot in group)): index for index, group in enumerate(self.groups)}

    def _at(self, stage: Stage) -> "Schedule":
        """The schedule of an earlier stage, whose bots are only names."""
        bots = tuple(map(BotSpec, stage.entrants))
        return Schedule(bots, self.conditions, stage.games_per_lineup, stage.lineups, chosen=stage.chosen)

    @cached_property
    def _all_blocks(self) -> list[Block]:
        """Every number that has been handed out, in order, even if its game is no longer part of the run."""
        blocks: list[Block] = []
        numbered: dict[tuple[str, ...], int] = defaultdict(int)  # games, by line-up
        number = 1
        for then, replaced in [*((self._at(stage), stage.replaced) for stage in self.earlier), (self, ())]:
            for bots in then._lineup_indexes:
                if games := range(numbered[bots], then.games_per_lineup):
                    if blocks and blocks[-1].bots == bots and not blocks[-1].replaced:
                        blocks[-1] = blocks[-1]._replace(games=range(blocks[-1].games.start, games.stop))
                    else:
                        blocks.append(Block(number, games, bots))
                    number, numbered[bots] = number + len(games), games.stop
            for name in replaced:
                blocks = [each._replace(replaced=name) if name in each.bots else each for each in blocks]
                numbered.update({bots: 0 for bots in numbered if name in bots})
        return blocks

    @cached_property
    def blocks(self) -> list[list[Block]]:
        """The numbers of each line-up's games. Unless the run was extended, each has one block of them."""
        blocks: list[list[Block]] = [[] for _ in self.groups]
        for block in self._all_blocks:
            if not block.replaced and block.bots in self._lineup_indexes:
                blocks[self._lineup_indexes[block.bots]].append(block)
        return blocks

    @property
    def last_number(self) -> int:
        """The highest number that a game has been given."""
        return sum(len(block.games) for block in self._all_blocks)

    def number(self, index: int, game: int) -> int:
        """The number that users know a game by, given its line-up and its place there, both from 0."""
        return number_in(self.blocks[index], game)

    def locate(self, number: int) -> tuple[int, int]:
        """Find a game's line-up and its place there: the inverse of `number`. Or raise `BadInput`."""
        if not 1 <= number <= self.last_number:
            raise BadInput(f"There is no game {number}. Choose from 1 to {self.last_number}.")
        block = self._all_blocks[bisect_right(self._all_blocks, number, key=lambda each: each.number) - 1]
        game = block.games[number - block.number]
        if block.replaced:
            raise BadInput(
                f"Game {number} no longer counts: {quoted(block.replaced)} was replaced or dropped."
            )
        if block.bots not in self._lineup_indexes or game >= self.games_per_lineup:
            raise BadInput(f"Game {number} is no longer part of this run, which has been extended since.")
        return self._lineup_indexes[block.bots], game

    def following(self, before: "Schedule", replaced: Sequence[str] = ()) -> Self:
        """The same as a run's next stage, in which games keep their numbers unless a bot is `replaced`."""
        names = tuple(bot.name for bot in before.entrants)
        stage = Stage(names, before.games_per_lineup, before.most_lineups, tuple(replaced), before.chosen)
        same, staged = replace(self, earlier=before.earlier), replace(self, earlier=(*before.earlier, stage))
        return same if not replaced and same._all_blocks == staged._all_blocks else staged

    def rounds(self, played: Sequence[int]) -> list[tuple[int, range]]:
        """Cut the deals that each line-up has yet to play into parts, each with its line-up's index.

        In this order, a run that is stopped at any moment has let no line-up get far ahead. A round adds an
        eighth to the deals so far, or more if it would otherwise be too short to be worth handing out. Its
        line-ups are shuffled, so that a part of one is a fair sample too.
        """
        if any(bot.playouts for bot in self.entrants):
            fewest = 1
        else:
            fewest = 4 if any(bot.code or bot.network for bot in self.entrants) else 100 // self.players
        order = list(range(len(played)))
        Rng(salt_of("rounds", self.conditions.seed)).shuffle(order)
        parts, start = [], 0
        while start < self.deals:
            stop = min(self.deals, start + max(fewest, start // 8))
            parts += [
                (index, range(max(start, played[index]), stop)) for index in order if played[index] < stop
            ]
            start = stop
        return parts

    def lineups_per_deal(self, name: str | None = None) -> int:
        """In how many line-ups this bot, or else any one seat, plays each deal. They are one sample."""
        return 1
