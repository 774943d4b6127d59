"""Asks a table's bots for their moves, without holding up the event loop."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from ai.external.seating import user_bot
from ai.external.supervised import UserBot
from ai.factory import make_bot, move_of
from ai.specs import BotSpec
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View

T = TypeVar("T")
Offload = Callable[..., Awaitable[Any]]  # runs a function, with plain data, away from the event loop

INTERPRETED_PLAYOUTS = 60  # so that an uncompiled search takes a second or two


def is_weakened(spec: BotSpec) -> bool:
    """Whether this bot searches less at a table than its settings ask, because the build is interpreted."""
    return not COMPILED and spec.playouts > INTERPRETED_PLAYOUTS


async def in_thread(function: Callable[..., T], *args: Any) -> T:
    """Run a function in a thread. Unlike with `asyncio.to_thread`, quitting does not wait for it."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function(*args))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class Bots:
    """The bots of one table. It owns the processes of any users' bots."""

    def __init__(self, time_limit: float, offload: Offload) -> None:
        self.time_limit = time_limit
        self.offload = offload
        self._users: dict[int, UserBot] = {}  # by seat; only they remember anything between moves

    async def choose(self, spec: BotSpec, view: View) -> Action:
        """Ask a bot for its move. Raises `Forfeit` if a user's bot fails."""
        if spec.code:
            if view.seat not in self._users:
                self._users[view.seat] = user_bot(spec.code, self.time_limit, quiet=True)
            return await in_thread(self._users[view.seat].choose, view)
        if not spec.slow:
            return make_bot(spec, len(view.players)).choose(view)
        if is_weakened(spec):
            spec = replace(spec, playouts=INTERPRETED_PLAYOUTS)
        return read_move(view.board, await self.offload(move_of, spec, packing.pack(view)))

    def finish(self, game: Game) -> None:
        """Tell the users' bots that the game is over, without waiting for them."""
        for seat, bot in self._users.items():
            threading.Thread(target=bot.on_game_end, args=[game.view(seat)], daemon=True).start()

    def close(self) -> None:
        """End the processes of the users' bots."""
        for bot in self._users.values():
            bot.close()
        self._users.clear()
