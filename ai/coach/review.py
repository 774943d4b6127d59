"""What a review of a game holds. `grading.py` works it out."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ai.coach.comparing import compare
from ai.coach.facts import Comparison
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import View


class Script(NamedTuple):
    """A game's deal and moves as plain data, to send to another process."""

    packed_rules: tuple[Any, ...]
    seed: int
    first: int
    moves: list[str]


@dataclass(frozen=True)
class GradedMove:
    """The raw figures for one move. They are plain data, so they can pass between processes and be kept."""

    chances: list[float]  # by seat, just after it
    regret: float | None = None  # what it would cost in an even game; None if there was no real choice
    cost: float = 0.0  # in winning chance
    better: str = ""  # in notation, if the move was a mistake
    own_chance: float = 0.5  # the mover's, just before it, with their hand and the better move


@dataclass(frozen=True)
class Mistake:
    """A move that clearly lowered a seat's chance, or would have in an even game, and the better one."""

    number: int  # of the move, counting from 1
    view: View
    played: Action
    better: Action
    cost: float  # in winning chance
    from_far_behind: bool = False  # whether it cost little only because the game was nearly lost

    @cached_property
    def comparison(self) -> Comparison:
        """Why the better move is better. That runs the network, so it waits until the mistake is shown."""
        return compare(self.view, self.better, self.played)

    @property
    def turn(self) -> int:
        """The turn in which it was made, as the table numbers it."""
        return self.view.board.turn + 1


@dataclass(frozen=True)
class TurningPoint:
    """What did the most for the winner's chances: their own capture, or another's miss or mistake."""

    number: int  # of the move, counting from 1
    seat: int  # who made it
    cause: Attacked | Mistake


@dataclass
class Luck:
    """How one seat's rolls compare with their odds."""

    attempts: int = 0
    points: float = 0.0  # won by the dice, beyond what their odds promised


@dataclass
class Review:
    """A graded game: the winning chances through it, and each seat's luck, accuracy and mistakes."""

    chances: list[list[float]] = field(default_factory=list)  # before each move and at the end, by seat
    turns: list[int] = field(default_factory=list)  # the table's turn number at each of those points
    luck: list[Luck] = field(default_factory=list)
    turning_point: TurningPoint | None = None  # only in a finished game
    # These are by graded seat. One that had no choice to make has no accuracy.
    decisions: dict[int, int] = field(default_factory=dict)
    accuracy: dict[int, float] = field(default_factory=dict)  # from 0 to 1
    mistakes: dict[int, list[Mistake]] = field(default_factory=dict)  # the costliest first

    @property
    def even_chance(self) -> float:
        """Each seat's winning chance if nobody is ahead."""
        return 1 / len(self.chances[0])

    def chances_of(self, seat: int) -> list[float]:
        """Return one seat's winning chance, before each move and at the end."""
        return [chances[seat] for chances in self.chances]

    def timeline(self) -> list[float]:
        """Return where each point lies on an axis of turns. The moves of one turn share it evenly."""
        counts = Counter(self.turns)
        return [turn + step / count for turn, count in counts.items() for step in range(count)]
