"""The daily deal: the same cards, dice and opponent for everyone on a date."""

import hashlib
import time
from contextlib import suppress
from datetime import date

from ai.specs import built_in
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analysis import Analyst
from dragonwood_tui.play.bots import Bots
from dragonwood_tui.play.table import Table
from dragonwood_tui.support.errors import BadInput
from saves.record import Record, Seat, Terms, distinct
from saves.store import load

OPPONENT, YARDSTICK = "normal", "expert"
_RECENT_SECONDS = 2 * 24 * 3600


def deal_of(day: date, player: str) -> Record:
    """Deal the game of a date."""
    seed = int.from_bytes(hashlib.sha256(f"Dragonwood {day}".encode()).digest()[:8], "big") >> 1
    seats = distinct([Seat(player), Seat(OPPONENT, built_in()[OPPONENT])])
    record = Record.deal(seats, seed, 0, terms=Terms(daily=day.isoformat()))
    record.id = f"daily-{day}"  # so that it counts once, even if its save is deleted
    return record


def open_daily(account: Account) -> Table:
    """Resume today's game, or start it."""
    record, store = deal_of(date.today(), account.player), account.store
    for save in store.entries():
        # A save that was renamed is known by its id. Only recent ones are opened to look.
        likely = save.path.stem.startswith(record.id) or time.time() - save.saved < _RECENT_SECONDS
        with suppress(BadInput):
            if likely and load(save.path).id == record.id:
                return account.resume(save.path)
    return account.start(record, store.free_name(record.id))


async def experts_game(record: Record, bots: Bots, analyst: Analyst) -> Record:
    """Return the same deal played to its end with the expert in the player's seat. It is played only once."""
    replayed, kept = record.before(0), analyst.kept(record.script())
    players = [seat.bot or built_in()[YARDSTICK] for seat in record.seats]
    line_up = " ".join(bot.name for bot in players)
    if moves := kept.game(line_up):
        replayed.replay(moves)
        return replayed
    while not replayed.over:
        seat = replayed.game.actor
        replayed.play(await bots.choose(players[seat], replayed.game.view(seat)))
    kept.add_game(line_up, replayed.moves)
    return replayed
