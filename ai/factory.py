"""From settings to a bot that plays."""

from typing import Any

from ai.bot import Bot
from ai.heuristic import HeuristicBot
from ai.sandbox import SandboxedBot
from ai.search import SearchBot
from ai.specs import BotSpec
from ai.weights import Weights
from ai.yardsticks import Eager, RandomBot, Threshold
from dragonwood_tui.engine import wire
from dragonwood_tui.engine.notation import write_move

_YARDSTICKS: dict[str, type[Bot]] = {"random": RandomBot, "eager": Eager, "threshold": Threshold}


def heuristic(spec: BotSpec, seats: int) -> HeuristicBot:
    return HeuristicBot(Weights(spec.weights[seats]))


def make_bot(spec: BotSpec, seats: int, time_limit: float = 0.0, quiet: bool = False) -> Bot:
    """The last two arguments are for a user's class: its seconds a move, and whether its prints are lost."""
    if spec.user_class:
        return SandboxedBot(spec, time_limit, quiet)
    if spec.yardstick:
        return _YARDSTICKS[spec.yardstick]()
    return SearchBot(heuristic(spec, seats), spec.playouts) if spec.playouts else heuristic(spec, seats)


def move_of(spec: BotSpec, packed: tuple[Any, ...]) -> str:
    """A built-in bot's move for a packed view. It is all plain data, so it can run in another process."""
    view = wire.unpack(packed)
    return write_move(view.board, make_bot(spec, len(view.players)).choose(view))
