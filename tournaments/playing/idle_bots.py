"""Where users' bots wait between batches, since starting one can take seconds."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from ai.bot import Bot
from ai.external import affinity
from ai.external.code import Code
from ai.external.seating import user_bot
from ai.external.supervised import UserBot
from ai.factory import make_bot
from ai.specs import STAND_IN, built_in
from dragonwood_tui.support.processes.machine import allow_open_files
from tournaments.scheduling.schedule import MAX_ENTRANTS, Lineup

_IDLE_SECONDS = 600.0  # matters on a cluster's long-lived workers, if a run dies before it calls `dismiss`
_ALWAYS_KEPT = 4  # this many may wait, however short the memory is
_MIN_FREE_MEMORY = 0.2  # as a share of all memory
_FILES_PER_BOT = 4
_OTHER_FILES = 96  # for the bots that are playing, the journal and all else

_lock = threading.Lock()
# Each idle bot's settings, and when it began to wait. The one that has waited longest comes first.
_waiting: dict[UserBot, tuple[object, float]] = {}
_most_waiting = MAX_ENTRANTS


def stand_in(seats: int) -> Bot:
    """Make the bot that takes over a seat after a forfeit."""
    return make_bot(built_in()[STAND_IN], seats)


@contextmanager
def seated(lineup: Lineup, *, keep: bool = True) -> Iterator[list[Bot]]:
    """Yield the line-up's bots, for this thread alone.

    With `keep`, users' bots are reused from earlier batches and wait for later ones. Without it, their
    processes start and end here.
    """
    find = _reuse_or_make if keep else _make
    seats = len(lineup.bots)
    bots = [
        find(spec.name, spec.code, lineup) if spec.code else make_bot(spec, seats) for spec in lineup.bots
    ]
    users = [bot for bot in bots if isinstance(bot, UserBot)]
    quick = [bot.program for bot in users if bot.program and bot.quick]
    try:
        with affinity.pinned_together([program.pid for program in quick]):
            yield bots
    except BaseException:
        for bot in users:
            bot.stop(gracefully=False)
        raise
    for bot in users:
        if keep:
            with _lock:
                _waiting[bot] = _settings(bot.name, bot.code, lineup), time.monotonic()
        else:
            bot.close()


def dismiss(idle_for: float = 0.0) -> None:
    """End the processes of the bots that have been waiting for at least `idle_for` seconds."""
    with _lock:
        leaving = [bot for bot, (_, since) in _waiting.items() if time.monotonic() - since >= idle_for]
        for bot in leaving:
            del _waiting[bot]
    for bot in leaving:
        bot.close()


def make_room() -> None:
    """After a shortage, end every waiting bot, and keep only half as many from now on."""
    global _most_waiting
    _most_waiting = max(_ALWAYS_KEPT, len(_waiting) // 2)
    dismiss()


def _settings(name: str, code: Code, lineup: Lineup) -> object:
    """Return what must be equal for a waiting bot to be reused."""
    return name, code, repr(code.params), lineup.time_limit, lineup.game_time_limit, lineup.quiet


def _reuse_or_make(name: str, code: Code, lineup: Lineup) -> UserBot:
    """Take a waiting bot with these settings, or else make one, first closing others if need be."""
    settings = _settings(name, code, lineup)
    with _lock:
        for bot, (own, _) in _waiting.items():
            if own == settings:
                del _waiting[bot]
                return bot
        while _too_many_waiting():
            longest = next(iter(_waiting))
            del _waiting[longest]
            longest.close()
    _start_sweeper()
    return _make(name, code, lineup)


def _make(name: str, code: Code, lineup: Lineup) -> UserBot:
    return user_bot(
        code, lineup.time_limit, name=name, quiet=lineup.quiet, game_time_limit=lineup.game_time_limit
    )


def _too_many_waiting() -> bool:
    files = allow_open_files(_OTHER_FILES + _FILES_PER_BOT * MAX_ENTRANTS)
    if len(_waiting) > min(_most_waiting, max(0, files - _OTHER_FILES) // _FILES_PER_BOT):
        return True
    if len(_waiting) <= _ALWAYS_KEPT:
        return False
    import psutil

    memory = psutil.virtual_memory()
    return memory.available < _MIN_FREE_MEMORY * memory.total


@cache
def _start_sweeper() -> None:
    def sweep() -> None:
        while True:
            time.sleep(_IDLE_SECONDS / 10)
            dismiss(_IDLE_SECONDS)

    with suppress(RuntimeError):  # the machine has no thread to spare
        threading.Thread(target=sweep, daemon=True).start()
