"""Moves rated by the network alone, all of a decision's in one batch."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ai.network.candidates import candidates
from ai.network.positions import PositionBatch, best_of
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.processes.machine import one_blas_thread

if TYPE_CHECKING:
    from ai.network.model import Network

BREADTH = 3  # choices of cards for each attempt


@dataclass(frozen=True)
class Rated:
    """A move, and how good it is for the seat that makes it."""

    action: Action
    chance: float  # of winning the game, if everyone plays well from here
    worth: float  # that, and a little for each point of the final lead. Moves are ranked by it


def network() -> "Network":
    """Return the shipped network. NumPy takes a tenth of a second to import, so that is put off until now."""
    if "numpy" not in sys.modules:
        one_blas_thread()
    from ai.network.model import shipped

    return shipped()


def sensible(view: View, *also: Action) -> list[Action]:
    """List the moves worth rating, followed by any of `also` that are not among them."""
    moves = candidates(view, BREADTH)
    return moves + [move for move in also if move not in moves]


def rate(view: View, moves: Iterable[Action] | None = None) -> list[Rated]:
    """Rate these legal moves, or by default the sensible ones, and return them best first."""
    batch = PositionBatch()
    options = batch.add(view, sensible(view) if moves is None else list(moves))
    if not options:
        return []
    chances, worths = network().chances_and_worths(batch)
    return best_first(Rated(option.action, option.mean(chances), option.mean(worths)) for option in options)


def best_first(rated: Iterable[Rated]) -> list[Rated]:
    """Sort rated moves by worth, highest first."""
    return sorted(rated, key=lambda each: -each.worth)


def choose_all(judge: "Network", views: list[View]) -> list[Action]:
    """The best move for each view."""
    batch = PositionBatch()
    choices = [batch.add(view, candidates(view, BREADTH)) for view in views]
    worths = judge.worths(judge.values(batch))
    return [best_of(options, worths).action for options in choices]
