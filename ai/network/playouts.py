# Compiled by mypyc.
"""Play-outs: a sampled game is played on for a while by the heuristic, and then valued."""

from mypy_extensions import i64

from ai.network.value import win_chances
from ai.players.heuristic import HeuristicBot
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.board import OVER, TURN
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import View


def play_on(game: Game, bot: HeuristicBot, until: i64) -> list[float]:
    """Play every seat until this many turns are complete, and return each seat's winning chance."""
    board = game.board
    while board.decision != OVER and (board.turn < until or board.decision != TURN):
        game.play(bot.choose(game.seats[board.actor]))
    return win_chances(game)


def try_out(view: View, actions: list[Action], bot: HeuristicBot, rounds: i64, rng: Rng) -> list[float]:
    """The seat's winning chance after each action, all in one sampled game.

    An attempt is followed through both its hit and its miss, weighted by the exact odds, which takes
    the largest source of noise out of the comparison.
    """
    world, seed = sample(view, rng), rng.seed()
    until = view.board.turn + rounds * view.board.rules.players
    results: list[float] = []
    for action in actions:
        result = 0.0
        if isinstance(action, Capture):
            odds = view.chance(action)
            for hit in (True, False):
                share = odds if hit else 1.0 - odds
                if share > 0.0:
                    game = world.fork(seed)
                    game.settle(action, hit)
                    result += share * play_on(game, bot, until)[view.seat]
        else:
            game = world.fork(seed)
            game.play(action)
            result = play_on(game, bot, until)[view.seat]
        results.append(result)
    return results
