"""A game with its story: who sits where, how it was dealt, and every move so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ai.coach.review import Script
from ai.specs import BotSpec
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.game import Game, fresh_seed, start
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.schema import MAX_NAME
from dragonwood_tui.support.text import fold, printable, quoted


@dataclass(frozen=True)
class Seat:
    name: str
    bot: BotSpec | None = None
    fingerprint: str = ""  # of the person's SSH key, at a hosted table; a seat with none is vacant


def person(name: str) -> Seat:
    name = printable(name).strip()
    if not 0 < len(name) <= MAX_NAME:
        raise BadInput(f"A player's name has 1 to {MAX_NAME} characters, and {quoted(name)} has {len(name)}.")
    return Seat(name)


def distinct(seats: Iterable[Seat]) -> list[Seat]:
    """The seats, with a number after any name that is already taken."""
    named: list[Seat] = []
    for seat in seats:
        name, number = seat.name, 1
        while any(fold(other.name) == fold(name) for other in named):
            number += 1
            name = f"{seat.name[: MAX_NAME - 2]} {number}"
        named.append(replace(seat, name=name))
    return named


@dataclass
class Record:
    seats: list[Seat]
    seed: int
    first: int
    game: Game
    moves: list[str] = field(default_factory=list)
    guided: bool = False  # the first game, with lessons

    @classmethod
    def deal(cls, seats: list[Seat], seed: int | None, first: int, variants: Iterable[str] = ()) -> "Record":
        """A new game. With no seed, one is made up; a `first` below 0 leaves it to chance."""
        seed = fresh_seed() if seed is None else seed
        game = start(Rules(len(seats), variants), seed, first, True)
        return cls(list(seats), seed, game.actor, game)

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def people(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.bot is None]

    def play(self, action: Action) -> None:
        move = write_move(self.game.board, action)
        self.game.play(action)
        self.moves.append(move)

    def replay(self, moves: Iterable[str]) -> None:
        for move in moves:
            self.play(read_move(self.game.board, move))

    def before(self, move: int) -> "Record":
        """A separate game, as this one stood after that many moves."""
        earlier = Record(
            list(self.seats), self.seed, self.first, start(self.game.board.rules, self.seed, self.first, True)
        )
        earlier.replay(self.moves[:move])
        return earlier

    def script(self) -> Script:
        return packing.pack_rules(self.game.board.rules), self.seed, self.first, list(self.moves)

    def rematch(self) -> "Record":
        """The same table and a new deal, which the next player starts."""
        board = self.game.board
        return Record.deal(self.seats, None, board.left_of(self.first), board.rules.variants)
