"""One game in progress: its seats, its bots, its save, and who is watching."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from ai.bot import Forfeit
from ai.specs import BotSpec, built_in
from dragonwood_tui.config.display import Speed
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.game import Game
from dragonwood_tui.play.bots import Bots
from dragonwood_tui.play.bots import Offload as Offload
from dragonwood_tui.play.bots import in_thread as in_thread
from dragonwood_tui.play.notices import Moved, Notice, Watcher
from dragonwood_tui.support.errors import Problem, cause
from saves.record import STAND_IN, Record
from saves.store import SaveFile

PACE = {"slow": 2.2, "normal": 1.2, "fast": 0.5, "instant": 0.0}  # seconds before a bot's turn


class Table:
    """Every change is saved first, and only then told to the watchers, so quitting undoes nothing."""

    def __init__(self, record: Record, file: SaveFile, bots: Bots, speed: Speed) -> None:
        self.record = record
        self.file = file
        self.bots = bots
        self.speed = speed
        self.revision = 0  # counts the notices, and so only grows
        self.asked = 0  # the revision at which the pending decision arose
        self.watchers: set[Watcher] = set()
        self.on_finish: Callable[[Record], object] = lambda record: None
        self.stand_ins: dict[int, str] = {}  # seats that a bot is minding, and why
        self.save_error = ""
        self.paused = False
        self.closed = False
        self._changed = asyncio.Event()

    @property
    def game(self) -> Game:
        return self.record.game

    @property
    def name(self) -> str:
        return self.file.path.stem

    @property
    def begun(self) -> bool:
        return True

    @property
    def in_play(self) -> bool:
        return self.begun and not (self.record.over or self.closed)

    def tell(self, notice: Notice = Notice()) -> None:  # noqa: B008 (it is frozen)
        self.revision += 1
        if isinstance(notice, Moved):
            self.asked = self.revision
        self._changed.set()
        for watcher in list(self.watchers):
            watcher(notice)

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
        self.tell()

    def act(self, seat: int, asked: int, action: Action, by_stand_in: bool = False) -> bool:
        """Answer a seat's decision. False, and no change, if the one that was asked is no longer pending."""
        if not self.in_play or (seat, asked) != (self.game.actor, self.asked):
            return False
        self.record.play(action, by_stand_in)
        self.keep(Moved())
        return True

    def keep(self, notice: Notice) -> None:
        """Save a change to the record, and tell of it."""
        self.save()
        if self.record.over:
            self.on_finish(self.record)
        self.tell(notice)

    def bot_to_move(self) -> BotSpec | None:
        if not self.in_play or self.paused:
            return None
        seat = self.game.actor
        return built_in()[STAND_IN] if seat in self.stand_ins else self.record.seats[seat].bot

    def pause_before_bot(self) -> float:
        return PACE[self.speed] / (1 if self.game.board.decision == TURN else 2)

    async def play_bot(self, spec: BotSpec) -> None:
        """Make the pending decision for a bot. If it fails, a stand-in takes its seat."""
        seat, asked = self.game.actor, self.asked
        own = self.record.seats[seat]
        try:
            action = await self.bots.choose(spec, self.game.view(seat))
        except Forfeit as fault:
            self.stand_ins[seat] = f"it {fault}"
            self.tell()
        else:
            if not self.paused:
                self.act(seat, asked, action, by_stand_in=own.left or spec is not own.bot)

    async def run_bots(self) -> None:
        """Play for the bots, at the table's pace, until this is cancelled."""
        loop, since, asked = asyncio.get_running_loop(), 0.0, -1
        while True:
            if asked != self.asked:
                since, asked = loop.time(), self.asked
            self._changed.clear()
            spec, due = self.bot_to_move(), since + self.pause_before_bot()
            if spec and loop.time() >= due:
                await self.play_bot(spec)
                await asyncio.sleep(0)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(due if spec else None):
                        await self._changed.wait()

    def close(self) -> None:
        if self.save_error:
            self.save()
        self.closed = True
        self.bots.close()
        self.file.close()
