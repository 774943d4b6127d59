"""The bots that play by the network."""

from ai.bot import BatchBot
from ai.network.rating import choose_all, network, rate
from ai.network.search import search
from ai.players.heuristic import HeuristicBot
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.view import View

CHANCE_PER_POINT = 0.02  # the winning chance that a point of heuristic score counts as


class StyleBias:
    """Biases the network's choice by how a bot's own weights differ from the usual ones."""

    def __init__(self, own: HeuristicBot, usual: HeuristicBot) -> None:
        self.own = own
        self.usual = usual

    def biases(self, view: View, moves: list[Action]) -> dict[Action, float]:
        """Return what to add to each move's worth. Moves that the heuristic does not score are left out."""
        own, usual = (_scores(bot, view) for bot in (self.own, self.usual))
        known = [move for move in moves if _move_key(move) in own and _move_key(move) in usual]
        return {move: CHANCE_PER_POINT * (own[_move_key(move)] - usual[_move_key(move)]) for move in known}


def _move_key(move: Action) -> object:
    """Return a key that is equal for moves that differ only in which cards they play."""
    return (move.target.index, move.kind, len(move.cards), move.boosts) if isinstance(move, Capture) else move


def _scores(bot: HeuristicBot, view: View) -> dict[object, float]:
    return {_move_key(option.action): option.score for option in bot.rank(view)}


class NetworkBot(BatchBot):
    """Plays the move that the network rates best, after a search if `playouts` is above 0.

    The budget is a number of play-outs a move, never a time, so its games are reproducible.
    """

    def __init__(self, playouts: int, bias: StyleBias | None = None) -> None:
        self.playouts = playouts
        self.bias = bias

    def choose_all(self, views: list[View]) -> list[Action]:
        """Return the best move for each view."""
        if not self.playouts and not self.bias:
            return choose_all(network(), views)
        return [self._consider(view) for view in views]

    def _consider(self, view: View) -> Action:
        """Rate the sensible moves, apply any bias, search, and return the best."""
        rated, biases = rate(view), None
        if self.bias:
            biases = self.bias.biases(view, [each.action for each in rated])
            rated = [each for each in rated if each.action in biases]
        return search(view, rated, self.playouts, biases)[0].action
