"""What the coach has noted of a player's games: their accuracy, and mistakes to practise."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from dragonwood_tui.config.settings import variants_named
from dragonwood_tui.support.schema import Count, Name
from saves.record import Record, Seat, person
from saves.side_file import SideFile

FORMAT = 1
GAMES_KEPT, POSITIONS_KEPT = 500, 150
_AFTER_A_MISS = 2  # right answers, on different days


class Studied(Struct):
    id: str
    played: Annotated[float, Meta(ge=0, le=3e10)]  # seconds since 1970
    accuracy: Annotated[float, Meta(ge=-1, le=1)] = -1.0  # below 0 if it was helped, or had no choice


class Position(Struct):
    """A deal and the moves up to a mistake, so that it outlasts its save."""

    names: Annotated[list[Name], Meta(min_length=2, max_length=4)]
    seed: Count
    first: Annotated[int, Meta(ge=1, le=4)]
    variants: list[str]
    moves: str  # with commas between
    due: date
    owed: Annotated[int, Meta(ge=1, le=9)] = 1  # right answers before it is put away

    def same_as(self, other: "Position") -> bool:
        return (self.seed, self.moves) == (other.seed, other.moves)

    def record(self) -> Record:
        """Raises BadInput or ValueError if it was edited into nonsense."""
        if self.first > len(self.names):
            raise ValueError("there is no such seat")
        seats: list[Seat] = [person(name) for name in self.names]
        record = Record.deal(seats, self.seed, self.first - 1, variants_named(self.variants))
        record.replay(filter(None, self.moves.split(",")))
        if record.over:
            raise ValueError("there is nothing to decide")
        return record


class Contents(Struct):
    format: int = FORMAT
    games: list[Studied] = []  # oldest first
    positions: list[Position] = []


class Notebook(SideFile[Contents]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / ".notebook", Contents, FORMAT, "positions")

    def add(self, game: Studied, positions: list[Position]) -> None:
        def change(contents: Contents) -> None:
            if all(each.id != game.id for each in contents.games):
                contents.games = sorted([*contents.games, game], key=lambda each: each.played)[-GAMES_KEPT:]
                contents.positions = [*contents.positions, *positions][-POSITIONS_KEPT:]

        self.edit(change)

    def due(self) -> list[Position]:
        """Those that were missed come first, and then the latest."""
        due = [position for position in self.read().positions if position.due <= date.today()]
        return sorted(due, key=lambda position: position.owed)[::-1]

    def answered(self, position: Position, right: bool) -> None:
        def change(contents: Contents) -> None:
            for each in filter(position.same_as, contents.positions):
                each.owed = each.owed - 1 if right else _AFTER_A_MISS
                each.due = date.today() + timedelta(days=right)
            contents.positions = [each for each in contents.positions if each.owed]

        self.edit(change)
