"""Seats a line-up's bots in this process, and keeps users' bots waiting between batches.

No process of a user's bot plays the same deal twice, or it could remember the cards and the dice. So such a
bot has a process for each time that a deal is played. Starting one can take seconds, so they are reused.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache

from ai.bot import Bot
from ai.external.bots import Console, UserBot
from ai.factory import make_bot
from ai.specs import STAND_IN, BotSpec, built_in
from dragonwood_tui.engine.board import MAX_PLAYERS
from dragonwood_tui.support.processes.machine import allow_open_files, use_any_core
from tournaments.playing.referee import Referee
from tournaments.scheduling.schedule import MAX_ENTRANTS, Lineup

_IDLE_SECONDS = 600.0  # matters on a cluster's long-lived workers, if a run dies before it calls `dismiss`
_ALWAYS_KEPT = 2 * MAX_PLAYERS  # this many may wait, however short the memory is
_MOST_WAITING = MAX_ENTRANTS * MAX_PLAYERS
_MOST_OF_ONE_NAME = 2 * MAX_PLAYERS * (MAX_PLAYERS - 1)  # as a comparison's only rival needs
_MIN_FREE_MEMORY = 0.2  # as a share of all memory
_QUICK_SECONDS = 0.002  # for a move
_FILES_PER_BOT = 4
_OTHER_FILES = 96  # for the bots that are playing, the results and all else


@dataclass(eq=False)
class _Process:
    """One process of a user's bot, and the deals that it has seen."""

    bot: UserBot
    settings: object  # what must be equal for it to be reused
    last_deals: dict[int, int] = field(default_factory=dict)  # by the line-up's salt
    idle_since: float = 0.0

    def may_play(self, salt: int, deal: int) -> bool:
        """Whether the deal comes after all that it has played with this salt."""
        return deal > self.last_deals.get(salt, -1)


_lock = threading.Lock()
_waiting: list[_Process] = []  # the one that has waited longest comes first
_most_waiting = _MOST_WAITING


def stand_in(seats: int) -> Bot:
    """Make the bot that takes over a seat after a forfeit."""
    return make_bot(built_in()[STAND_IN], seats)


class Seats:
    """A line-up's bots, and the `referee` that plays their games. Get them from `seated`."""

    def __init__(self, lineup: Lineup, console: Console) -> None:
        seats = len(lineup.bots)
        self._lineup, self._console = lineup, console
        self._built_in = [None if spec.code else make_bot(spec, seats) for spec in lineup.bots]
        self.processes: list[_Process] = []
        self.referee = Referee(lineup.rules(), lineup.salt, stand_in(seats), self._bots_for)

    @property
    def loading(self) -> float:
        """The seconds that users' bots have spent in starting since they were seated."""
        return sum(process.bot.loading for process in self.processes)

    def _bots_for(self, deal: int) -> list[Bot]:
        pairs = zip(self._built_in, self._lineup.bots, strict=True)
        return [self._new_to(deal, spec) if bot is None else bot for bot, spec in pairs]

    def _new_to(self, deal: int, spec: BotSpec) -> UserBot:
        """Return a user's bot whose process has not played this deal, and note that now it has."""
        assert spec.code
        lineup, salt, console = self._lineup, self._lineup.salt, self._console
        limits = lineup.conditions.time_limit, lineup.conditions.game_time_limit
        settings = spec.name, spec.code, repr(spec.code.params), limits, console

        def first_suitable(among: list[_Process]) -> _Process | None:
            return next((p for p in among if p.settings == settings and p.may_play(salt, deal)), None)

        if not (process := first_suitable(self.processes)):
            with _lock:
                if process := first_suitable(_waiting):
                    _waiting.remove(process)
                    process.bot.loading = 0.0
                else:
                    _make_room_for(spec.name)
                    process = _Process(UserBot(spec.code, console, *limits, spec.name), settings)
            self.processes.append(process)
            if process.bot.program and process.bot.seconds < _QUICK_SECONDS:
                process.bot.program.share_our_core()
        process.last_deals[salt] = deal
        return process.bot


@contextmanager
def seated(lineup: Lineup, console: Console, *, keep: bool = True) -> Iterator[Seats]:
    """Seat the line-up's bots, for this thread alone. With `keep`, users' bots then wait for later games."""
    seats, finished = Seats(lineup, console), False
    try:
        yield seats
        finished = True
    finally:
        if seats.processes:
            use_any_core()
        for process in seats.processes:
            if finished and keep:
                _start_sweeper()
                with _lock:
                    process.idle_since = time.monotonic()
                    _waiting.append(process)
            else:
                process.bot.stop(gracefully=finished)


def dismiss(idle_for: float = 0.0) -> None:
    """End the processes of the bots that have been waiting for at least `idle_for` seconds."""
    with _lock:
        leaving = [process for process in _waiting if time.monotonic() - process.idle_since >= idle_for]
        del _waiting[: len(leaving)]
    for process in leaving:  # all at once, since each may take a moment
        if process.bot.program:
            process.bot.program.close_stdin()
    for process in leaving:
        process.bot.close()


def keep_fewer() -> None:
    """After a shortage, end every waiting bot, and keep only half as many from now on."""
    global _most_waiting
    _most_waiting = max(_ALWAYS_KEPT, len(_waiting) // 2)
    dismiss()


def workers_that_fit(bots: int, most: int) -> int:
    """Count the workers, up to `most`, that have the memory to keep this many users' bots waiting.

    It goes by the bots that wait here now. More workers would spend their time starting bots again.
    """
    import psutil

    programs = [program for process in _waiting if (program := process.bot.program)]
    with suppress(Exception):  # a guess must not cost the run
        sizes = [psutil.Process(program.tree.root.pid).memory_info() for program in programs]
        if used := sum(size.rss - getattr(size, "shared", 0) for size in sizes):
            memory, each = psutil.virtual_memory(), used / len({process.bot.name for process in _waiting})
            spare = memory.available + used - _MIN_FREE_MEMORY * memory.total
            return min(most, int(spare / (bots * each)))
    return most


def _make_room_for(name: str) -> None:
    """End the processes that have waited longest, if there is no room for another of this bot."""
    namesakes = [process for process in _waiting if process.bot.name == name]
    for process in namesakes[: max(0, len(namesakes) + 1 - _MOST_OF_ONE_NAME)]:
        _waiting.remove(process)
        process.bot.close()
    while _too_many_waiting():
        _waiting.pop(0).bot.close()


def _too_many_waiting() -> bool:
    files = allow_open_files(_OTHER_FILES + _FILES_PER_BOT * _MOST_WAITING)
    if len(_waiting) > min(_most_waiting, max(0, files - _OTHER_FILES) // _FILES_PER_BOT):
        return True
    if len(_waiting) <= _ALWAYS_KEPT:
        return False
    import psutil

    with suppress(Exception):  # tidying must not cost the run
        memory = psutil.virtual_memory()
        return memory.available < _MIN_FREE_MEMORY * memory.total
    return False


@cache
def _start_sweeper() -> None:
    def sweep() -> None:
        while True:
            time.sleep(_IDLE_SECONDS / 10)
            dismiss(_IDLE_SECONDS)

    with suppress(RuntimeError):  # the machine has no thread to spare
        threading.Thread(target=sweep, daemon=True).start()
