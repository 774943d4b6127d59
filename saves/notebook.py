"""What the coach has noted of a player's games: their accuracy, and mistakes to practise."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from dragonwood_tui.config.settings import variants_named
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.formats import TomlFile
from dragonwood_tui.support.files.schema import Count, Name
from saves import upgrade
from saves.record import Record, person

FORMAT = 3
GAMES_KEPT, POSITIONS_KEPT = 500, 150
_ANSWERS_AFTER_A_MISS = 2  # right ones, on different days, before a missed position is dropped
NOT_GRADED = -1.0


class ReviewedGame(Struct):
    """A game that the coach has reviewed. One with help, or with no real choice, is NOT_GRADED."""

    id: str
    played: Annotated[float, Meta(ge=0, le=3e10)]  # seconds since 1970
    accuracy: Annotated[float, Meta(ge=-1, le=1)] = NOT_GRADED
    rough: bool = False  # to be graded again, as when an interpreted build, which searches less, graded it


class PracticePosition(Struct):
    """The position before a mistake, as a deal and its moves, so that it can be set without the save."""

    names: Annotated[list[Name], Meta(min_length=2, max_length=4)]
    seed: Count
    first: Annotated[int, Meta(ge=1, le=4)]
    variants: list[str]
    moves: str  # with commas between
    due: date
    owed: Annotated[int, Meta(ge=1, le=9)] = 1  # right answers still needed before it is dropped
    game: str = ""  # the id of the game that it comes from
    answer: str = ""  # the gist of the better move, such as the card to attack, if that is known

    @property
    def is_due(self) -> bool:
        """Whether it should be practised today."""
        return self.due <= date.today()

    def same_as(self, other: "PracticePosition") -> bool:
        """Whether the two are the same position, whenever each is due."""
        return (self.seed, self.moves) == (other.seed, other.moves)

    def record(self) -> Record:
        """Replay the game to this position. Raises `BadInput` or `ValueError` if it is impossible."""
        if self.first > len(self.names):
            raise ValueError("there is no such seat")
        seats = [person(name) for name in self.names]
        record = Record.deal(seats, self.seed, self.first - 1, variants_named(self.variants))
        record.replay(filter(None, self.moves.split(",")))
        if record.over:
            raise ValueError("there is nothing to decide")
        return record


class NotebookData(Struct):
    """What a notebook holds."""

    format: int = FORMAT
    games: list[ReviewedGame] = []  # oldest first
    positions: list[PracticePosition] = []

    @property
    def due_today(self) -> int:
        """How many positions should be practised today."""
        return sum(position.is_due for position in self.positions)

    @property
    def accuracies(self) -> list[float]:
        """The graded games' accuracies, oldest first."""
        return [game.accuracy for game in self.games if game.accuracy >= 0]


class Notebook(TomlFile[NotebookData]):
    """The `.notebook` file of the player with this number. One that cannot be written costs only practice."""

    def __init__(self, folder: Path, number: int = 1) -> None:
        super().__init__(
            folder / (".notebook" if number == 1 else f".notebook-{number}"),
            NotebookData,
            table="positions",
            newest=FORMAT,
            upgrade=upgrade.notebook,
            starts_afresh=True,
            private=True,
        )

    def add(self, game: ReviewedGame, positions: list[PracticePosition]) -> None:
        """Note a reviewed game and its mistakes, unless it is noted already. A rough review is replaced."""
        with suppress(Problem), self.edit() as data:
            if not game.rough and any(each.id == game.id and each.rough for each in data.games):
                data.games = [each for each in data.games if each.id != game.id]
                data.positions = [each for each in data.positions if each.game != game.id]
            if all(each.id != game.id for each in data.games):
                data.games = sorted([*data.games, game], key=lambda each: each.played)[-GAMES_KEPT:]
                new = [each for each in positions if not any(map(each.same_as, data.positions))]
                data.positions = [*data.positions, *new][-POSITIONS_KEPT:]

    def due(self) -> list[PracticePosition]:
        """Return the positions to practise today: those that were missed first, and then the latest."""
        due = [position for position in self.read().positions if position.is_due]
        return sorted(due, key=lambda position: position.owed)[::-1]

    def answered(self, position: PracticePosition, *, right: bool) -> None:
        """Note an answer. A missed position stays due today, and then needs right answers on two days."""
        with suppress(Problem), self.edit() as data:
            # One that is no longer due has been answered today in another copy of the game.
            for each in (each for each in data.positions if each.is_due and each.same_as(position)):
                each.owed = each.owed - 1 if right else _ANSWERS_AFTER_A_MISS
                each.due = date.today() + timedelta(days=1 if right else 0)
            data.positions = [each for each in data.positions if each.owed]
