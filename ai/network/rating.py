"""Moves rated by the network alone, all of a decision's in one batch."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ai.network.candidates import candidates
from ai.network.positions import PositionBatch, best_of
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.processes import one_blas_thread

if TYPE_CHECKING:
    from ai.network.model import Network

BREADTH = 3  # choices of cards for each attempt


@dataclass(frozen=True)
class Rated:
    action: Action
    chance: float  # of winning the game, if everyone plays well from here
    worth: float  # that, and a little for each point of the final lead. Moves are ranked by it


def network() -> "Network":
    """NumPy takes a tenth of a second to import, so it waits until now."""
    if "numpy" not in sys.modules:
        one_blas_thread()
    from ai.network.model import shipped

    return shipped()


def sensible(view: View, *also: Action) -> list[Action]:
    """The moves worth rating, and these too."""
    moves = candidates(view, BREADTH)
    return moves + [move for move in also if move not in moves]


def rate(view: View, moves: Iterable[Action] | None = None) -> list[Rated]:
    """These legal moves, or else the sensible ones, best first."""
    batch = PositionBatch()
    forks = batch.add(view, sensible(view) if moves is None else list(moves))
    if not forks:
        return []
    values = network().values(batch)
    chances, worths = values[:, 0].tolist(), network().worths(values)
    return best_first(Rated(fork.action, fork.mean(chances), fork.mean(worths)) for fork in forks)


def best_first(rated: Iterable[Rated]) -> list[Rated]:
    return sorted(rated, key=lambda each: -each.worth)


def choose_all(judge: "Network", views: list[View]) -> list[Action]:
    """The best move for each view."""
    batch = PositionBatch()
    choices = [batch.add(view, candidates(view, BREADTH)) for view in views]
    worths = judge.worths(judge.values(batch))
    return [best_of(forks, worths).action for forks in choices]
