"""Descriptions of tables and guests, which the full screen and the line-by-line game share."""

from contextlib import suppress

from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.ssh.lobby.account import GuestAccount
from dragonwood_tui.ssh.lobby.hosted_table import HostedTable
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import listed, plural
from dragonwood_tui.words.cast import shown_names

CLOCKS = (0, 30, 60, 120)
SLOW_DAYS = (3, 7, 14)
USUAL_DAYS = 7
ABOUT_RATINGS = "Games at shared tables count, unless helped by a hint or taking back. Resigning loses."
GIVE_UP = "Give up your seat? If the game has begun, you resign."
NONE_WAITING = "No game is waiting for you."


def way_to_enter(table: HostedTable, account: GuestAccount) -> str:
    """Return how this guest can enter the table: "Return", "Join" or "Watch"."""
    if table.seats_of(account.person_id):
        return "Return"
    return "Watch" if table.vacancy_for(account.person_id) is None else "Join"


def state_of(table: HostedTable, account: GuestAccount) -> str:
    """Describe how far the game has got, as in "1 seat free" or "your turn"."""
    if table.seat_kept_for(account.person_id) is not None:
        return "kept for you"
    if table.vacancies:
        return f"{plural(len(table.free_seats), 'seat')} free" if table.free_seats else "not begun"
    if any(table.notes.seats[seat].missed_the_end for seat in table.seats_of(account.person_id)):
        return "has ended"
    if table.record.over:
        return "rematch?" if table.offer else "finished"
    return (
        "your turn"
        if table.game.actor in table.seats_of(account.person_id)
        else f"turn {table.game.turns + 1}"
    )


def players_of(table: HostedTable, account: GuestAccount) -> str:
    """List the table's players for a guest, marking the bots and anyone else who is away or only invited."""
    away = set() if table.record.over else set(table.absent) - set(table.seats_of(account.person_id))
    marks = dict.fromkeys(away, " (away)") | dict.fromkeys(table.vacancies, " (invited)")
    seats = enumerate(zip(table.record.seats, shown_names(table.record), strict=True))
    return ", ".join(
        name + (" (bot)" if seat.bot else marks.get(index, ""))
        for index, (seat, name) in seats
        if index not in table.free_seats
    )


def terms_of(table: HostedTable) -> str:
    """Describe the table's hints, clock and variants in one sentence."""
    terms = table.record.terms
    clock = f"{terms.clock} s a decision" if terms.clock else "no clock"
    if terms.days:
        clock = f"slow ({plural(terms.days, 'day')} a move)"
    variants = [name.replace("_", " ") for name in table.game.board.rules.variants]
    if table.game.board.rules.deck is not STANDARD_DECK:
        variants.append("changed cards")
    return f"{', '.join(['Hints allowed' if table.allows_hints else 'No hints', clock, *variants])}."


def first_table(account: GuestAccount) -> Table | None:
    """Return the table that a login opens: the first on the guest's agenda, or else their latest game."""
    with suppress(Problem, OSError):  # Continue, in the menu, will explain
        return account.agenda().next_after() or account.last_game()
    return None


def who_is_online(account: GuestAccount) -> str:
    """Return a sentence that names everyone who is online."""
    others = [name for who, name in account.lobby.guests.online.items() if who != account.person_id]
    return f"Online: {listed(['you', *others])}." if others else "Nobody else is online."
