"""The bots that play by the network."""

from ai.bot import Bot
from ai.network.rating import choose_all, network, rate
from ai.network.search import search
from ai.players.heuristic import HeuristicBot
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.view import View

SWAY = 0.02  # the winning chance that a point of heuristic score is taken for


class Taste:
    """How a bot's own weights differ from the usual ones, as a liking for each move."""

    def __init__(self, own: HeuristicBot, usual: HeuristicBot) -> None:
        self.own = own
        self.usual = usual

    def biases(self, view: View, moves: list[Action]) -> dict[Action, float]:
        """A move that the heuristic does not weigh is left out."""
        own, usual = (_scores(bot, view) for bot in (self.own, self.usual))
        known = [move for move in moves if _sort(move) in own and _sort(move) in usual]
        return {move: SWAY * (own[_sort(move)] - usual[_sort(move)]) for move in known}


def _sort(move: Action) -> object:
    """What a move is, whichever cards it uses."""
    return (move.target.index, move.kind, len(move.cards), move.boosts) if isinstance(move, Capture) else move


def _scores(bot: HeuristicBot, view: View) -> dict[object, float]:
    return {_sort(option.action): option.score for option in bot.rank(view)}


class NetworkBot(Bot):
    """Its budget is a number of play-outs a move, never a time, so its games repeat."""

    def __init__(self, playouts: int, taste: Taste | None = None) -> None:
        self.playouts = playouts
        self.taste = taste

    def choose(self, view: View) -> Action:
        if not self.playouts and not self.taste:
            return choose_all(network(), [view])[0]
        rated, biases = rate(view), None
        if self.taste:
            biases = self.taste.biases(view, [each.action for each in rated])
            rated = [each for each in rated if each.action in biases]
        return search(view, rated, self.playouts, biases)[0].action
