"""Where users' bots wait between batches, since starting one can take seconds."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from ai.bot import Bot
from ai.factory import make_bot
from ai.specs import STAND_IN, built_in
from ai.users import affinity
from ai.users.code import Code
from ai.users.seating import user_bot
from ai.users.supervised import UserBot
from tournaments.scheduling.schedule import MAX_ENTRANTS, Lineup

_IDLE_SECONDS = 600.0  # matters on a cluster's long-lived workers, if a run never says goodbye
_FEW = 4  # kept however short the memory is
_FREE_MEMORY = 0.2

_lock = threading.Lock()
_waiting: dict[UserBot, tuple[object, float]] = {}  # its terms, and since when; the longest there first


def stand_in(seats: int) -> Bot:
    return make_bot(built_in()[STAND_IN], seats)


@contextmanager
def seated(lineup: Lineup, keep: bool = True) -> Iterator[list[Bot]]:
    """The line-up's bots, for this thread alone. Unless `keep`, users' bots start and end here."""
    find = _call_up if keep else _newcomer
    bots = [
        find(spec.code, lineup) if spec.code else make_bot(spec, len(lineup.bots)) for spec in lineup.bots
    ]
    users = [bot for bot in bots if isinstance(bot, UserBot)]
    quick = [bot.program for bot in users if bot.program and bot.quick]
    try:
        with affinity.together([program.pid for program in quick]):
            yield bots
    except BaseException:
        for bot in users:
            bot.stop(politely=False)
        raise
    for bot in users:
        if keep:
            with _lock:
                _waiting[bot] = _terms(bot.code, lineup), time.monotonic()
        else:
            bot.close()


def dismiss(idle_for: float = 0.0) -> None:
    """End the processes of the bots that are waiting."""
    with _lock:
        leaving = [bot for bot, (_, since) in _waiting.items() if time.monotonic() - since >= idle_for]
        for bot in leaving:
            del _waiting[bot]
    for bot in leaving:
        bot.close()


def _terms(code: Code, lineup: Lineup) -> object:
    return code, repr(code.params), lineup.time_limit, lineup.game_time_limit, lineup.quiet


def _call_up(code: Code, lineup: Lineup) -> UserBot:
    terms = _terms(code, lineup)
    with _lock:
        for bot, (own, _) in _waiting.items():
            if own == terms:
                del _waiting[bot]
                return bot
        if _crowded():
            longest = next(iter(_waiting))
            del _waiting[longest]
            longest.close()
    _start_sweeping()
    return _newcomer(code, lineup)


def _newcomer(code: Code, lineup: Lineup) -> UserBot:
    return user_bot(code, lineup.time_limit, lineup.quiet, lineup.game_time_limit)


def _crowded() -> bool:
    if len(_waiting) <= _FEW:
        return False
    import psutil

    memory = psutil.virtual_memory()
    return len(_waiting) >= MAX_ENTRANTS or memory.available < _FREE_MEMORY * memory.total


@cache
def _start_sweeping() -> None:
    def sweep() -> None:
        while True:
            time.sleep(_IDLE_SECONDS / 10)
            dismiss(_IDLE_SECONDS)

    threading.Thread(target=sweep, daemon=True).start()
