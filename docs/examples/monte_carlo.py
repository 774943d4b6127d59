"""A bot that looks ahead: it tries `tuned`'s move and a few others in the same imagined games.

It overrules `tuned` only when another move does clearly better.
"""

import random
from math import tanh
from statistics import fmean, stdev

from dragonwood_tui.api import Bot, Reload, built_in_bot, play_out


class MonteCarlo(Bot):
    """Imagines up to `samples` games for each move."""

    def __init__(self, samples=300):
        self.samples = samples

    def choose(self, view):
        """Return the usual move, unless another is clearly better."""
        self.tuned = built_in_bot("tuned", len(view.players))
        usual = self.tuned.choose(view)
        if view.decision != "turn" or view.turn < 25:  # this early, luck drowns the difference
            return usual

        # The other moves to try are Reload, and the best-looking attempt on each target.
        attempts = [each for each in view.captures() if view.chance(each) > 0.2]
        attempts.sort(key=lambda each: view.chance(each) - 0.12 * len([*each.cards, *each.using]))
        one_for_each_card = {each.target.name: each for each in attempts}.values()
        gains = {move: [] for move in (Reload(), *one_for_each_card) if move != usual}

        # Imagine 50 games at a time, and drop each move that falls behind the usual one.
        while gains and len(next(iter(gains.values()))) < self.samples:
            for seed in [random.getrandbits(63) for _ in range(50)]:
                baseline = self.result(view, usual, seed)
                for move in gains:
                    gains[move].append(self.result(view, move, seed) - baseline)
            gains = {move: own for move, own in gains.items() if sum(own) > 0}

        # Judge each move by a cautious estimate of its gain.
        at_least = {move: fmean(own) - 1.3 * stdev(own) / len(own) ** 0.5 for move, own in gains.items()}
        return max([usual, *at_least], key=lambda move: at_least.get(move, 0))

    def result(self, view, move, seed):
        """Play a move in one imagined game, and score the end from -1 to 1."""
        game = view.sample(seed)
        game.play(move)
        scores = play_out(game, self.tuned).scores()
        return tanh((scores.pop(view.seat) - max(scores)) / 8)  # a rout is worth little more than a win
