"""The search bot: it tries the heuristic's best few moves in many sampled games."""

from math import fsum

from ai.bot import Bot
from ai.network.playouts import try_out
from ai.players.heuristic import HeuristicBot
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.view import View

CANDIDATES = 6
ROUNDS = 1  # played before the fitted value takes over
TRUST = 0.015  # winning chance credited to a move for each point of its heuristic score


def candidates(bot: HeuristicBot, view: View) -> dict[Action, float]:
    """A few different moves, best first, with their heuristic scores. Reload is always among a turn's."""
    chosen: dict[Action, float] = {}
    aims: list[str] = []
    ranked = bot.rank(view)
    for option in ranked:
        action = option.action
        if isinstance(action, Capture):
            if aims.count(action.target.name) >= 2 or len(aims) >= CANDIDATES - 1:
                continue
            aims.append(action.target.name)
        elif action != RELOAD and len(chosen) >= CANDIDATES - 1:
            continue
        chosen.setdefault(action, option.score)
    return chosen


def race(
    view: View, scores: dict[Action, float], bot: HeuristicBot, playouts: int, rng: Rng
) -> list[tuple[Action, float]]:
    """The moves with their estimated winning chances, best first.

    The budget is spent in equal stages. Each tries all the moves left on the same samples, and then
    drops the worse half.
    """
    left = list(scores)
    results: dict[Action, list[float]] = {action: [] for action in left}
    dropped: list[Action] = []
    stages = max(1, (len(left) - 1).bit_length())
    for _ in range(stages):
        for _ in range(max(1, playouts // stages // len(left))):
            for action, result in zip(left, try_out(view, left, bot, ROUNDS, rng), strict=True):
                results[action].append(result)
        left.sort(key=lambda a: -(fsum(results[a]) / len(results[a]) + TRUST * scores[a]))
        keep = (len(left) + 1) // 2
        left, dropped = left[:keep], left[keep:] + dropped
    return [(action, fsum(results[action]) / len(results[action])) for action in left + dropped]


class SearchBot(Bot):
    """Its budget is a number of play-outs a move, never a time, so its games repeat."""

    def __init__(self, heuristic: HeuristicBot, playouts: int) -> None:
        self.heuristic = heuristic
        self.playouts = playouts

    def choose(self, view: View) -> Action:
        scores = candidates(self.heuristic, view)
        if len(scores) == 1:
            return next(iter(scores))
        return race(view, scores, self.heuristic, self.playouts, view.rng())[0][0]
