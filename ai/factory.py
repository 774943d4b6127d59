"""Builds bots from their settings."""

from typing import Any

from ai.bot import Bot
from ai.network.search import NetworkBot, StyleBias
from ai.players.heuristic import HeuristicBot
from ai.players.slips import Fallible
from ai.players.weights import Weights
from ai.players.yardsticks import Eager, RandomBot, Threshold
from ai.rules.bot import RuleBot, WeightedRuleBot
from ai.rules.facts import FactValues
from ai.specs import BotSpec, built_in
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.view import View

_YARDSTICKS: dict[str, type[Bot]] = {"random": RandomBot, "eager": Eager, "threshold": Threshold}


def heuristic(spec: BotSpec, seats: int) -> HeuristicBot:
    """Build the heuristic bot with this spec's weights for this many seats."""
    return HeuristicBot(Weights(spec.weights[seats]))


def rule_bot(spec: BotSpec, seats: int) -> RuleBot:
    """Build the bot that plays by this spec's rules, and by its weights and slips if it has any."""
    facts = FactValues()
    rules = [rule.live(number, spec.params, facts) for number, rule in enumerate(spec.rules, 1)]
    if spec.blank:
        return RuleBot(facts, rules)
    return WeightedRuleBot(facts, rules, heuristic(spec, seats), spec.slips)


def make_bot(spec: BotSpec, seats: int) -> Bot:
    """Build a bot for a game with this many seats. A user's code is run by `external.bots` instead."""
    if spec.yardstick:
        return _YARDSTICKS[spec.yardstick]()
    if spec.rules or spec.blank:
        return rule_bot(spec, seats)
    bot = NetworkBot(spec.playouts, _style_bias(spec, seats)) if spec.uses_network else heuristic(spec, seats)
    blunder = spec.weights[seats]["blunder"]
    return Fallible(bot, blunder, spec.slips) if blunder or spec.slips else bot


class PortableBot(Bot):
    """A built-in bot that can be pickled and copied, which its compiled parts cannot.

    It travels as its spec. Nothing is lost, since a built-in bot remembers nothing between moves.
    """

    def __init__(self, spec: BotSpec, seats: int) -> None:
        self.spec = spec
        self.seats = seats
        self.bot = make_bot(spec, seats)

    def choose(self, view: View) -> Action:
        """Answer the view's pending decision."""
        return self.bot.choose(view)

    def __reduce__(self) -> tuple[Any, ...]:
        return PortableBot, (self.spec, self.seats)


def _style_bias(spec: BotSpec, seats: int) -> StyleBias | None:
    """Return the bias that this spec's weights put on the network, or None if they are `tuned`'s."""
    usual = built_in()["tuned"]
    if spec.weights[seats] | {"blunder": 0.0} == usual.weights[seats]:
        return None
    return StyleBias(heuristic(spec, seats), heuristic(usual, seats))


def move_of(spec: BotSpec, packed: tuple[Any, ...]) -> str:
    """Return a built-in bot's move for a packed view. Both are plain data, so a worker can run this."""
    view = packing.unpack(packed)
    return write_move(view.board, make_bot(spec, len(view.players)).choose(view))
