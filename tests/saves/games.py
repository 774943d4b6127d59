"""Finished games, altered for tests of their outcomes."""

from dataclasses import replace

from ai.factory import make_bot
from ai.specs import built_in


def finished(record, level):
    """Play a record to its end, with this level in the people's seats."""
    while not record.over:
        seat = record.seats[record.game.actor]
        bot = make_bot(seat.bot or built_in()[level], len(record.seats))
        record.play(bot.choose(record.game.view(record.game.actor)), by_stand_in=seat.left)
    return record


def hosted(record):
    """Give each person a key, as at a server's table."""
    record.seats = [seat if seat.bot else replace(seat, person_id=seat.name) for seat in record.seats]
    return record


def stood_in(record, seat, share=1.0):
    """Return a copy in which a stand-in made this share of a seat's moves."""
    moves = [move for move, mover in enumerate(record.movers) if mover == seat]
    return replace(record, stand_in_moves=set(moves[: int(share * len(moves))]))
