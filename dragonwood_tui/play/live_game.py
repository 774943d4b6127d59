"""One game in progress: its seats, its bots, its save, and who is watching."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from ai.bot import Forfeit
from ai.external.bots import UserBot
from ai.factory import make_bot, move_of
from ai.specs import STAND_IN, BotSpec, built_in, level_of
from dragonwood_tui.config.settings import Speed
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.background import Offload, in_thread
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.text import quoted
from saves.outcome import Unrated
from saves.record import Record
from saves.store import SaveFile, Store

INTERPRETED_PLAYOUTS = 60  # so that an uncompiled search takes a second or two


def is_weakened(spec: BotSpec) -> bool:
    """Whether this bot searches less at a table than its settings ask, because the build is interpreted."""
    return not COMPILED and spec.playouts > INTERPRETED_PLAYOUTS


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
                self._users[view.seat] = UserBot(spec.code, "quiet", self.time_limit)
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


PACE = {"slow": 2.2, "normal": 1.2, "fast": 0.5, "instant": 0.0}  # seconds before a bot's turn
_CLAIM_SECONDS = 0.5  # between looks for another copy of the game that wants the save


@dataclass(frozen=True)
class Notice:
    """What a table tells its watchers. A plain one means a change outside the game, such as a seat or a name.

    Another kind of table may add subclasses of its own.
    """


@dataclass(frozen=True)
class Moved(Notice):
    """The game has changed, so an answer to the decision before it would come too late."""


@dataclass(frozen=True)
class TookBack(Moved):
    """A seat has taken back a move."""

    seat: int


Watcher = Callable[[Notice], object]


class Table:
    """A game in play. Each change is saved before the watchers are told of it, so quitting undoes nothing."""

    resumable = True  # whether the game can be opened again after it is left

    def __init__(self, record: Record, file: SaveFile, bots: Bots, speed: Speed) -> None:
        self.record = record
        self.file = file
        self.bots = bots
        self.speed = speed
        self.revision = 0  # counts the notices, and so only grows
        self.asked = 0  # the revision at which the pending decision arose
        self.asked_at = time.monotonic()
        self.watchers: set[Watcher] = set()
        self.on_finish: Callable[[Record], object] = lambda record: None
        self.on_begin: Callable[[Record], object] = lambda record: None  # as it stops being provisional
        self.provisional = False  # whether it is an unnamed deal, which is not saved while it is untouched
        self.stand_ins: dict[int, str] = {}  # the seats that a stand-in is playing for, each with the reason
        self.save_error = ""
        self.save_news = ""  # says that the save had to change its name
        self.person_has_moved = False  # since the table was opened
        self.paused = False
        self.closed = False
        self.taken_over = False  # whether another copy of the game has the save now
        self._changed = asyncio.Event()
        if self.weakened_seats and not record.moves:
            record.unrated = record.unrated or Unrated.WEAKENED_BOT

    @property
    def game(self) -> Game:
        """The engine's state, secrets included."""
        return self.record.game

    @property
    def name(self) -> str:
        """The name of the save."""
        return self.file.path.stem

    @property
    def begun(self) -> bool:
        """Whether play has started. Only a hosted table waits for players."""
        return True

    @property
    def in_play(self) -> bool:
        """Whether a move can be made."""
        return self.begun and not (self.record.over or self.closed)

    @property
    def weakened_seats(self) -> list[int]:
        """The seats of the levels that this build plays below their strength."""
        bots, size = enumerate(seat.bot for seat in self.record.seats), len(self.record.seats)
        return [seat for seat, bot in bots if bot and is_weakened(bot) and level_of(bot, size)]

    def tell(self, notice: Notice = Notice()) -> None:
        """Tell every watcher of a change."""
        self.revision += 1
        if isinstance(notice, Moved):
            self.asked, self.asked_at = self.revision, time.monotonic()
        self._changed.set()
        for watcher in list(self.watchers):
            watcher(notice)

    def save(self) -> None:
        """Write the save, or put the reason in `save_error`. A file that was changed from outside is kept."""
        if self._yield_to_claim() or (self.provisional and self.record.untouched):
            return
        try:
            if self.file.replaced():
                theirs, self.file = self.file, Store(self.file.path.parent).create_like(self.name)
                theirs.close()
                old, new = quoted(theirs.path.stem), quoted(self.name)
                self.save_news = f"{old} was changed from outside, and is kept. This game is now {new}."
            self.file.write(self.record)
            self.save_error = ""
        except (OSError, Problem) as error:
            self.save_error = cause(error)
        self._make_lasting()

    def _make_lasting(self) -> None:
        if self.provisional:
            self.provisional = False
            self.on_begin(self.record)

    def _yield_to_claim(self) -> bool:
        """Close the table if another copy of the game has claimed its save, and return whether one has."""
        if not self.taken_over and self.file.taken_over():
            self.taken_over, self.save_error = True, ""
            self.close()
            self.tell()
        return self.taken_over

    async def watch_for_claim(self) -> None:
        """Wait until another copy of the game claims the save, and then let it go."""
        while self.resumable and not self._yield_to_claim():
            await asyncio.sleep(_CLAIM_SECONDS)

    def move_to(self, file: SaveFile) -> None:
        """Go on under another name. The old save is removed only once the new one is written."""
        if self._yield_to_claim():
            file.close()
            return
        self._make_lasting()
        old, self.file = self.file, file
        self.save()
        if self.save_error:
            self.file, reason = old, self.save_error
            file.close()
            self.save()
            raise Problem(f"Cannot write {file.path.name}: {reason}.")
        with old:
            if old.path.parent == file.path.parent and not old.replaced():
                old.erase()
        self.tell()

    def act(self, seat: int, asked: int, action: Action, *, by_stand_in: bool = False) -> bool:
        """Play a seat's answer to the decision that arose at revision `asked`.

        Returns False, and changes nothing, if that decision is no longer pending.
        """
        if not self.in_play or (seat, asked) != (self.game.actor, self.asked):
            return False
        if self.record.seats[seat].bot is None and not by_stand_in:
            self.save_news = ""  # they have had it in front of them
            self.person_has_moved = True
        self.record.play(action, by_stand_in=by_stand_in)
        self.commit(Moved())
        return True

    def last_decision(self, seats: list[int]) -> int | None:
        """The index of the latest move that a person made for one of these seats."""
        moves = reversed(range(len(self.record.moves)))
        return next((n for n in moves if self.record.movers[n] in seats and self.record.by_person(n)), None)

    def take_back(self, move: int, seat: int) -> None:
        """Return the game to just before the move at this index, at the request of `seat`."""
        self.record = self.record.taken_back(move, seat)
        self.commit(TookBack(seat))

    def resign(self, seat: int) -> None:
        """Resign a seat. `Record.resign` says whether the game goes on without it."""
        self.record.resign(seat)
        self.commit(Moved())

    def commit(self, notice: Notice) -> None:
        """Save a change to the record, count the game if that ended it, and tell the watchers."""
        self.save()
        if self.taken_over:
            return
        if self.record.over:
            self.on_finish(self.record)
            self.bots.finish(self.game)
        self.tell(notice)

    def bot_to_move(self) -> BotSpec | None:
        """The bot that should make the pending decision now, if one should."""
        if not self.in_play or self.paused:
            return None
        seat = self.game.actor
        return built_in()[STAND_IN] if seat in self.stand_ins else self.record.seats[seat].bot

    def pause_before_bot(self) -> float:
        """The seconds that a bot waits: more after a roll, to let it be read, and most after a dragon."""
        events = (self.game.log or [])[self.record.first_events[-1] :] if self.record.moves else []
        rolls = [event for event in events if isinstance(event, Attacked)]
        if rolls:
            return PACE[self.speed] * (3 if rolls[0].hit and rolls[0].action.target.dragon else 2)
        return PACE[self.speed] / (1 if self.game.board.decision == TURN else 2)

    async def play_bot(self, spec: BotSpec) -> None:
        """Make the pending decision for a bot. If it fails, a stand-in takes its seat."""
        seat, asked = self.game.actor, self.asked
        owner = self.record.seats[seat]
        try:
            action = await self.bots.choose(spec, self.game.view(seat))
        except Forfeit as fault:
            self.stand_ins[seat] = f"it {fault}"
            self.tell()
        else:
            if seat in self.weakened_seats:  # as help, so that switching builds cannot erase a loss
                self.record.help = dict.fromkeys(self.record.people, Unrated.WEAKENED_BOT) | self.record.help
            if not self.paused:
                self.act(seat, asked, action, by_stand_in=owner.left or spec is not owner.bot)

    async def run_bots(self) -> None:
        """Play for the bots, at the table's pace, until this is cancelled."""
        while True:
            self._changed.clear()
            spec, wait = self.bot_to_move(), self.asked_at + self.pause_before_bot() - time.monotonic()
            if spec and wait <= 0:
                await self.play_bot(spec)
                await asyncio.sleep(0)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait if spec else None):
                        await self._changed.wait()

    def close(self) -> None:
        """Stop the bots and release the save, after one more try at writing it if the last one failed."""
        if self.save_error:
            self.save()
        was_closed, self.closed = self.closed, True
        self.bots.close()
        if self.provisional and not was_closed:
            self.file.lock.delete()
        self.file.close()
