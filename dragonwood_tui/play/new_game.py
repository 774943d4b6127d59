"""Turns a player's choices for a new game into its first position."""

from dragonwood_tui.config.settings import variants_named
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from saves.record import Record, Terms

_BY_CHANCE = -1  # in place of the index of the player who starts


def deal_from_words(account: Account, words: list[str]) -> Record:
    """Deal the game that these seats and options describe, with the player's usual ones as defaults."""
    usual = account.config.game
    options = [word.lower() for word in words if word.lower() in (*VARIANTS, "open_hands")]
    named = [word for word in words if word.lower() not in options]
    if len(named) == 1:
        named.insert(0, account.player)
    seats = account.seats(named or account.usual_seats())
    variants = variants_named([name for name in options if name in VARIANTS]) or usual.variants
    first = usual.first - 1 if usual.first <= len(seats) else _BY_CHANCE
    return Record.deal(seats, None, first, variants, Terms(open_hands="open_hands" in options))


def starting_player(filled_seats: list[int], seat_number: int) -> int:
    """Return the index among the players of whoever sits in the seat that was chosen to start.

    `filled_seats` count from 0. `seat_number` counts from 1, and 0 leaves the choice to chance.
    """
    if seat_number == 0:
        return _BY_CHANCE
    if seat_number - 1 not in filled_seats:
        raise BadInput(f"Nobody sits in seat {seat_number}. Choose another to start.")
    return filled_seats.index(seat_number - 1)
