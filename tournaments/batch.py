"""The unit of work. A worker, local or on a cluster, imports this and little else."""

import threading
import time
from typing import Any

from ai.bot import Bot
from ai.factory import make_bot
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.version import build_id
from tournaments.games import play_deals
from tournaments.schedule import Lineup

_MAX_SANDBOXES = 16


class _Sandboxes(threading.local):
    """Users' bots outlive a batch, since starting one can take seconds."""

    def __init__(self) -> None:
        self.bots: dict[object, Bot] = {}


_sandboxes = _Sandboxes()


def bots_of(lineup: Lineup) -> list[Bot]:
    bots = []
    for place, spec in enumerate(lineup.bots):
        bot = make_bot(spec, len(lineup.bots), lineup.time_limit)
        if spec.user_class:
            kept, key = _sandboxes.bots, (place, repr(spec.code), lineup.time_limit)
            bot = kept[key] = kept.pop(key, bot)
            if len(kept) > _MAX_SANDBOXES:
                del kept[next(iter(kept))]
        bots.append(bot)
    return bots


def play_batch(lineup: Lineup, deals: range, version: str) -> tuple[dict[str, Any], float]:
    """The totals of these deals, and the seconds that they took."""
    if version != build_id():
        raise Problem(f"A worker has Dragonwood {build_id()}, not {version}. Install the same everywhere.")
    began = time.perf_counter()
    noting = any(spec.user_class for spec in lineup.bots)
    totals = play_deals(Rules(len(lineup.bots), lineup.variants), bots_of(lineup), lineup.salt, deals, noting)
    return totals, time.perf_counter() - began
