"""One game in progress: its seats, its bots, its save, and who is watching."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from ai.bot import Bot, Forfeit
from ai.factory import make_bot, move_of
from ai.specs import BotSpec, built_in
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.support.errors import Problem, cause
from saves.record import Record, Seat
from saves.store import SaveFile

T = TypeVar("T")
Offload = Callable[..., Awaitable[Any]]  # runs a function, with plain data, away from the event loop

PACE = {"slow": 2.2, "normal": 1.2, "fast": 0.5, "instant": 0.0}  # seconds before a bot's turn
STAND_IN = "tuned"
INTERPRETED_PLAYOUTS = 600  # what an uncompiled search gets through in about two seconds


async def in_thread(function: Callable[..., T], *args: Any) -> T:
    """Like `asyncio.to_thread`, except that quitting does not wait for it."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function(*args))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class Table:
    """Every change is saved first, and only then told to the watchers, so quitting undoes nothing."""

    def __init__(
        self, record: Record, file: SaveFile, time_limit: float, offload: Offload = in_thread
    ) -> None:
        self.record = record
        self.game = record.game
        self.file = file
        self.time_limit = time_limit
        self.offload = offload
        self.pace = 0.0
        self.watchers: set[Callable[[], None]] = set()
        self.on_finish: Callable[[Record], object] = lambda record: None
        self.stand_ins: dict[int, str] = {}  # seats that a bot is minding, and why
        self.save_error = ""
        self.closed = False
        self.hosted = False  # whether its people are at different terminals
        self.away: dict[int, float] = {}  # at a hosted table, by seat: since when
        self.patience = 0.0  # how long they may be away before a bot may stand in
        self._bots: dict[tuple[int, str], Bot] = {}
        self._changed = asyncio.Event()

    @property
    def name(self) -> str:
        return self.file.path.stem

    @property
    def vacancies(self) -> list[int]:
        return [
            seat for seat in self.record.people if self.hosted and not self.record.seats[seat].fingerprint
        ]

    @property
    def in_play(self) -> bool:
        return not (self.game.over or self.vacancies or self.closed)

    def save(self) -> None:
        try:
            self.file.write(self.record)
            self.save_error = ""
        except OSError as error:
            self.save_error = cause(error)
        except Problem as error:
            self.save_error = str(error)

    def move_to(self, file: SaveFile) -> None:
        """Go on under another name. The old save is removed only once the new one is written."""
        old, self.file = self.file, file
        self.save()
        if self.save_error:
            self.file, reason = old, self.save_error
            file.close()
            self.save()
            raise Problem(f"Cannot write {file.path.name}: {reason}.")
        with old:
            if old.path.parent == file.path.parent:
                old.erase()
        self.announce()

    def announce(self) -> None:
        self._changed.set()
        for watcher in list(self.watchers):
            watcher()

    def seat(self, index: int, seat: Seat) -> None:
        self.record.seats[index] = seat
        self.save()
        self.announce()

    def act(self, seat: int, step: int, action: Action) -> bool:
        """Answer decision number `step` for a seat. False, and no change, if that is not the one pending."""
        if not self.in_play or (seat, step) != (self.game.actor, self.game.board.step):
            return False
        self.record.play(action)
        self.save()
        if self.game.over:
            self.on_finish(self.record)
        self.announce()
        return True

    def bot_to_move(self) -> BotSpec | None:
        if not self.in_play:
            return None
        seat = self.game.actor
        spec = built_in()[STAND_IN] if seat in self.stand_ins else self.record.seats[seat].bot
        if spec and not COMPILED:
            return replace(spec, playouts=min(spec.playouts, INTERPRETED_PLAYOUTS))
        return spec

    async def play_bot(self, spec: BotSpec) -> None:
        """Make the pending decision for a bot, or for its stand-in if it fails."""
        seat, step, view = self.game.actor, self.game.board.step, self.game.view(self.game.actor)
        if (seat, spec.name) not in self._bots:
            self._bots[seat, spec.name] = make_bot(spec, len(self.record.seats), self.time_limit, quiet=True)
        bot = self._bots[seat, spec.name]
        try:
            if spec.playouts:
                action = read_move(view.board, await self.offload(move_of, spec, packing.pack(view)))
            else:
                action = await in_thread(bot.choose, view) if spec.user_class else bot.choose(view)
        except Forfeit as fault:
            self.stand_ins[seat] = f"it {fault}"
            self.announce()
        else:
            self.act(seat, step, action)

    async def run_bots(self) -> None:
        """Play for the bots, at the table's pace, until the game ends or this is cancelled."""
        loop, since, step = asyncio.get_running_loop(), 0.0, -1
        while not self.game.over:
            if step != self.game.board.step:
                since, step = loop.time(), self.game.board.step
            self._changed.clear()
            spec = self.bot_to_move()
            pace = self.pace if self.game.board.decision == TURN else self.pace / 2
            if spec and loop.time() >= since + pace:
                await self.play_bot(spec)
                await asyncio.sleep(0)
                continue
            alarm = loop.call_at(since + pace, self._changed.set) if spec else None
            try:
                await self._changed.wait()
            finally:
                if alarm:
                    alarm.cancel()

    def close(self) -> None:
        if self.save_error:
            self.save()
        self.closed = True
        self._bots.clear()
        self.file.close()
