"""From settings to a bot that plays."""

from typing import Any

from ai.bot import Bot
from ai.network.search import SearchBot
from ai.players.heuristic import HeuristicBot
from ai.players.weights import Weights
from ai.players.yardsticks import Eager, RandomBot, Threshold
from ai.specs import BotSpec
from ai.users.seating import user_bot
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import write_move

_YARDSTICKS: dict[str, type[Bot]] = {"random": RandomBot, "eager": Eager, "threshold": Threshold}


def heuristic(spec: BotSpec, seats: int) -> HeuristicBot:
    return HeuristicBot(Weights(spec.weights[seats]))


def make_bot(spec: BotSpec, seats: int, time_limit: float = 0.0, quiet: bool = False) -> Bot:
    """The last two arguments are for a user's bot: its seconds a move, and whether its prints are lost."""
    if spec.code:
        return user_bot(spec.code, time_limit, quiet)
    if spec.yardstick:
        return _YARDSTICKS[spec.yardstick]()
    return SearchBot(heuristic(spec, seats), spec.playouts) if spec.playouts else heuristic(spec, seats)


def move_of(spec: BotSpec, packed: tuple[Any, ...]) -> str:
    """A built-in bot's move for a packed view. It is all plain data, so it can run in another process."""
    view = packing.unpack(packed)
    return write_move(view.board, make_bot(spec, len(view.players)).choose(view))
