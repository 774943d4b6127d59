"""The daily deal: the same cards, dice and opponent for everyone on a date."""

import hashlib
from contextlib import suppress
from datetime import date

from ai.specs import built_in
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.bots import Bots
from dragonwood_tui.play.table import Table
from dragonwood_tui.support.errors import BadInput
from saves.record import Record, Seat, Terms, distinct
from saves.store import load

OPPONENT, YARDSTICK = "normal", "expert"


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
    for name in store.names():
        with suppress(BadInput):
            if name.startswith(record.id) and load(path := store.find(name)).id == record.id:
                return account.resume(path)
    return account.start(record, store.free_name(record.id))


async def experts_game(record: Record, bots: Bots) -> Record:
    """Play the same deal to its end, with the expert in the player's seat."""
    replayed = record.before(0)
    while not replayed.over:
        seat = replayed.game.actor
        bot = replayed.seats[seat].bot or built_in()[YARDSTICK]
        replayed.play(await bots.choose(bot, replayed.game.view(seat)))
    return replayed
