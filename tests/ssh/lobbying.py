"""A lobby and its guests, with no ssh."""

import time
from contextlib import contextmanager
from dataclasses import replace

from ai.specs import LEVELS, built_in
from dragonwood_tui.api import built_in_bot
from dragonwood_tui.config.settings import Config, UiSettings
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.lobby.hosted_controller import HostedController
from dragonwood_tui.ssh.lobby.hosted_table import VACANT
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.upgrade import upgrade_folder
from dragonwood_tui.support.background import in_thread
from saves.record import Record, Seat, Terms, distinct
from tests.play.seating import Place


@contextmanager
def lobby_in(folder, calendar=time.time, **limits):
    folder.mkdir(exist_ok=True)
    lobby = Lobby(folder, replace(Config(), ui=UiSettings(speed="instant")), Limits(**limits), in_thread)
    lobby.calendar = calendar
    try:
        upgrade_folder(folder)
        lobby.reopen()
        yield lobby
    finally:
        lobby.close()


def guest(lobby, name):
    if not lobby.people.named(name):
        lobby.people.add(f"SHA256:{name}", name)
    return GuestAccount(lobby, f"SHA256:{name}", name, {})


def open_table(lobby, opener, *others, **terms):
    """Each of the others is a bot's name, a guest's who joins, or "" for a seat left free."""
    for name in (opener, *others):
        if name and name not in built_in() and not lobby.people.named(name):
            lobby.people.add(f"SHA256:{name}", name)
    seats = [Seat(opener, person_id=f"SHA256:{opener}")]
    seats += [Seat(name, built_in()[name]) if name in built_in() else Seat(VACANT) for name in others]
    table = lobby.open(
        Record.deal(distinct(seats), 7, 0, ["short_game"], Terms(**{"hints": False} | terms)),
        f"SHA256:{opener}",
    )
    for name in others:
        if name and name not in built_in():
            lobby.join(table, f"SHA256:{name}", name)
    return table


def sit(lobby, table, name):
    return Place(None, controller=HostedController(table, guest(lobby, name)))


def play_out(table, moves=10**6):
    while table.in_play and len(table.record.moves) < moves:
        seat = table.game.actor
        table.act(seat, table.asked, built_in_bot(["tuned", "eager"][seat % 2]).choose(table.game.view(seat)))


def seated(lobby, *names, **terms):
    """Open a table, and return it with a place for each of its people."""
    table = open_table(lobby, *names, **terms)
    return table, *(sit(lobby, table, name) for name in names if name and name not in (*LEVELS, "eager"))
