# Compiled by mypyc.
"""One decision in each of many games of self-play."""

from typing import Final

from ai.network.candidates import candidates
from ai.network.positions import Fork, PositionBatch, best_of
from dragonwood_tui.engine.board import VARIANTS, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import FIRST_BY_CHANCE, Game, start

SEATS: Final = (2, 2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 4)  # drawn from evenly
VARIANT_ODDS: Final = 10  # each variant is on in one game of this many
BREADTH: Final = 1
# Of a thousand decisions, so many go to a move that is nearly the best, and so many to any candidate.
NEAR_MOVES: Final = 80
WILD_MOVES: Final = 8
NEAR: Final = 0.03


def deal(rng: Rng) -> Game:
    variants = [name for name in VARIANTS if not rng.below(VARIANT_ODDS)]
    return start(Rules(SEATS[rng.below(len(SEATS))], variants), rng.seed(), FIRST_BY_CHANCE, logged=False)


def gather(batch: PositionBatch, games: list[Game]) -> list[list[Fork]]:
    views = [game.seats[game.board.actor] for game in games]
    return [batch.add(view, candidates(view, BREADTH)) for view in views]


def play_step(
    games: list[Game], choices: list[list[Fork]], worths: list[float], rng: Rng
) -> tuple[list[int], list[float]]:
    """Make a move in each game.

    For each, it lists five positions: the one reached, the move's hit and miss, and the best move's.
    Beside them are the odds of those two moves.
    """
    places: list[int] = []
    odds: list[float] = []
    for game, forks in zip(games, choices, strict=True):
        best = best_of(forks, worths)
        chosen = _explore(forks, best, worths, rng)
        player = game.board.players[game.board.actor]
        hits = player.hits
        game.play(chosen.action)
        places += [chosen.hit if player.hits > hits else chosen.miss, chosen.hit, chosen.miss]
        places += [best.hit, best.miss]
        odds += [chosen.odds, best.odds]
    return places, odds


def _explore(forks: list[Fork], best: Fork, worths: list[float], rng: Rng) -> Fork:
    draw = rng.below(1000)
    if draw >= NEAR_MOVES + WILD_MOVES:
        return best
    if draw >= WILD_MOVES:
        floor = best.mean(worths) - NEAR * float(rng.below(1000)) / 1000.0
        forks = [fork for fork in forks if fork.mean(worths) >= floor]
    return forks[rng.below(len(forks))]
