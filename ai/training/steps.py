# Compiled by mypyc.
"""One decision in each of many games of self-play."""

from typing import Final

from ai.network.positions import MoveOutcomes, best_of
from dragonwood_tui.engine.board import VARIANTS, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import FIRST_BY_CHANCE, Game, start

SEATS: Final = (2, 2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 4)  # drawn from evenly
VARIANT_ODDS: Final = 10  # each variant is on in one game of this many
# Of a thousand decisions, so many go to a move that is nearly the best, and so many to any candidate.
NEAR_MOVES: Final = 80
WILD_MOVES: Final = 8
NEAR: Final = 0.03  # the most winning chance that a move gives up and is still nearly the best


def deal(rng: Rng) -> Game:
    """Deal a training game, with a random number of seats and random variants."""
    variants = [name for name in VARIANTS if not rng.below(VARIANT_ODDS)]
    return start(Rules(SEATS[rng.below(len(SEATS))], variants), rng.seed(), FIRST_BY_CHANCE, logged=False)


def play_step(
    games: list[Game], choices: list[list[MoveOutcomes]], worths: list[float], rng: Rng
) -> tuple[list[int], list[float]]:
    """Make a move in each game, and return two flat lists.

    The first has five batch indexes a game: the position reached, the move's hit and miss, and the best
    move's hit and miss. The second has two chances a game: the move's and the best move's.
    """
    places: list[int] = []
    odds: list[float] = []
    for game, options in zip(games, choices, strict=True):
        best = best_of(options, worths)
        chosen = _explore(options, best, worths, rng)
        player = game.board.players[game.board.actor]
        hits = player.hits
        game.play(chosen.action)
        places += [chosen.hit if player.hits > hits else chosen.miss, chosen.hit, chosen.miss]
        places += [best.hit, best.miss]
        odds += [chosen.odds, best.odds]
    return places, odds


def _explore(options: list[MoveOutcomes], best: MoveOutcomes, worths: list[float], rng: Rng) -> MoveOutcomes:
    """Pick the move to play: usually the best, sometimes one near it, and rarely any candidate."""
    draw = rng.below(1000)
    if draw >= NEAR_MOVES + WILD_MOVES:
        return best
    if draw >= WILD_MOVES:
        floor = best.mean(worths) - NEAR * float(rng.below(1000)) / 1000.0
        options = [option for option in options if option.mean(worths) >= floor]
    return options[rng.below(len(options))]
