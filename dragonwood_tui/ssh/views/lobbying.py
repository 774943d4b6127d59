"""Opening, joining, leaving and describing tables, written once for the full screen and line by line."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dragonwood_tui.config.settings import bot_in
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.play.flows import Asker
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.new_game import BY_CHANCE, NewGame
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.lobby.hosted_controller import giving_up
from dragonwood_tui.ssh.lobby.hosted_table import VACANT, HostedTable
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import listed, plural, quoted, suggest
from dragonwood_tui.words.cast import shown_names
from saves.record import Seat, Terms

ABOUT_RATINGS = "Games at shared tables count, unless the table allows hints. Resigning loses."
NONE_WAITING = "No game is waiting for you."
# How long a table waits for a move, by the word that chooses it line by line.
PACES = {
    "live": Terms(),
    **{f"slow={days}": Terms(days=days) for days in (3, 7, 14)},
    **{f"clock={seconds}": Terms(clock=seconds) for seconds in (30, 60, 120)},
}
_OTHER_WORDS = {"slow": "slow=7", "clock=0": "live"}
_CALLS = {"turn": "your turn", "invitation": "kept for you", "ended": "has ended"}


def own_seat(account: GuestAccount) -> Seat:
    """Return the seat of a guest who opens a table."""
    return Seat(account.player, person_id=account.person_id)


def seat_for(account: GuestAccount, friend: str) -> Seat:
    """Return a seat that is kept for the friend with this name or, with no name, is free for anyone."""
    if not friend:
        return Seat(VACANT)
    if (person := account.lobby.people.find(friend)).id == account.person_id:
        raise BadInput("Your own seat is the first. Name only your friends.")
    return Seat(person.name, kept_for=person.id)


def table_from_words(account: GuestAccount, typed: Sequence[str]) -> NewGame:
    """Return the game that the words typed after "open" describe."""
    words, seats = [_OTHER_WORDS.get(word.lower(), word.lower()) for word in typed], []
    known = ["person", "for:NAME", "bot:NAME", "hints", "slow", *PACES, *VARIANTS]
    for word in words:
        if word == "person" or word.startswith("for:"):
            seats.append(seat_for(account, word.partition(":")[2]))
        elif bot := bot_in(word):
            seats.append(account.bot_seat(bot))
        elif word not in known:
            raise BadInput(f"A table has no {quoted(word)}. {suggest(word, known)}")
    pace, *others = [word for word in PACES if word in words] or ["live"]
    if others:
        raise BadInput(f"A table has one pace. Choose {pace} or {others[0]}.")
    return NewGame(
        account,
        [own_seat(account), *(seats or [Seat(VACANT)])],
        variants=[name for name in VARIANTS if name in words] or account.config.game.variants,
        terms=replace(PACES[pace], hints="hints" in words),
    )


def open_table(account: GuestAccount, game: NewGame) -> HostedTable:
    """Open a table. Unless its opener says who starts, they start a slow game, and so can move and leave."""
    if game.terms.days and game.first == BY_CHANCE:
        game = replace(game, first=1)
    return account.lobby.open(game.deal(), account.person_id)


async def give_up(account: GuestAccount, ask: Asker, table: HostedTable) -> None:
    """Give up the guest's seat at a table, if they are sure."""
    if table not in account.lobby.unfinished(account.person_id):
        raise BadInput("You have no seat to give up there.")
    question, leave = giving_up(table, account)
    if await ask.confirm(question, "Give it up"):
        leave()


async def visit_table(account: GuestAccount, ask: Asker, table: HostedTable) -> HostedTable | None:
    """Ask what the guest wants to do at a table, if they have a choice, and return it if they go there."""
    choices = {}
    if table in account.lobby.unfinished(account.person_id):
        choices = {"join": "Return to my seat", "give up": "Give up my seat"}
    elif way_to_enter(table, account) == "Join" and table.seat_kept_for(account.person_id) is None:
        choices = {"join": "Join", "watch": "Watch"}
    about = f"Table {table.name}. Players: {players_of(table, account)}. {terms_of(table)}"
    match await ask.choose(about, choices) if choices else "watch":
        case "join":
            return account.lobby.join(table, account.person_id, account.player)
        case "watch":
            return account.lobby.find(table.name)  # it may have closed while they were choosing
        case "give up":
            await give_up(account, ask, table)
    return None


def tables_for(account: GuestAccount) -> list[HostedTable]:
    """Return the tables to list for a guest: their agenda, their own, others', and their finished ones."""
    agenda, own_id = account.agenda(), account.person_id
    others = [table for table in reversed(account.lobby.tables) if table not in agenda]
    others.sort(key=lambda table: (table.record.over, not table.seats_of(own_id), not table.vacancies))
    return [*agenda, *(table for table in others if table.seats_of(own_id) or not table.record.over)]


def way_to_enter(table: HostedTable, account: GuestAccount) -> str:
    """Return how this guest can enter the table: "Return", "Join" or "Watch"."""
    if table.seats_of(account.person_id):
        return "Return"
    return "Watch" if table.vacancy_for(account.person_id) is None else "Join"


def state_of(table: HostedTable, account: GuestAccount) -> str:
    """Describe how far the game has got, as in "1 seat free" or "your turn"."""
    if news := table.calls_for(account.person_id):
        return _CALLS[news]
    if table.vacancies:
        return f"{plural(len(table.free_seats), 'seat')} free" if table.free_seats else "waiting"
    if table.record.over:
        return "rematch?" if table.offer else "finished"
    return f"turn {table.game.turns + 1}"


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
        return account.next_table() or account.last_game()
    return None


def who_is_online(account: GuestAccount) -> str:
    """Return a sentence that names everyone who is online."""
    others = [name for who, name in account.lobby.online.items() if who != account.person_id]
    return f"Online: {listed(['you', *others])}." if others else "Nobody else is online."
