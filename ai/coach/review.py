"""What a review of a game holds. `grading.py` works it out."""

from dataclasses import dataclass, field
from typing import Any

from ai.coach.facts import Comparison
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.view import View

Script = tuple[tuple[Any, ...], int, int, list[str]]  # packed rules, the seed, the first seat and the moves


@dataclass(frozen=True)
class Mistake:
    """A move that clearly lowered a seat's winning chance, and the better one."""

    number: int  # of the move, counting from 1
    view: View
    played: Action
    comparison: Comparison  # of the better move with the played one
    cost: float  # in winning chance
    error: float  # its standard error


@dataclass
class Luck:
    """How one seat's rolls compare with their odds."""

    attempts: int = 0
    hits: int = 0
    expected: float = 0.0
    points: float = 0.0  # won by the dice, beyond what their odds promised


@dataclass
class Review:
    """A graded game: the winning chances through it, and each seat's luck, accuracy and mistakes."""

    chances: list[list[float]] = field(default_factory=list)  # before each move and at the end, by seat
    luck: list[Luck] = field(default_factory=list)
    # These are by graded seat. One that had no choice to make has no accuracy.
    decisions: dict[int, int] = field(default_factory=dict)
    accuracy: dict[int, float] = field(default_factory=dict)  # from 0 to 1
    mistakes: dict[int, list[Mistake]] = field(default_factory=dict)  # the costliest first
