"""What a guest's app has beyond the local one: the lobby, and the form that opens a table."""

from collections.abc import Iterable
from functools import partial

from rich.cells import set_cell_size
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.play.commands import Sit
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.table import Table
from dragonwood_tui.ssh.controller import controller_for
from dragonwood_tui.ssh.guest import GuestAccount
from dragonwood_tui.ssh.table import VACANT, HostedTable
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.app import DragonwoodApp
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Act, choose, confirm, reporting
from dragonwood_tui.ui.tui.screens.forms import PERSON, NewGameScreen
from dragonwood_tui.ui.tui.screens.menu import TREES, MenuScreen
from dragonwood_tui.ui.tui.widgets.grid import fit
from dragonwood_tui.ui.tui.widgets.picker import Entry, Picker
from saves.record import Record, Seat


class GuestApp(DragonwoodApp):
    account: GuestAccount

    def menu(self) -> MenuScreen:
        return GuestMenu(self.account)

    def open_first_screen(self) -> None:
        try:
            table = self.account.last_game()
        except (Problem, OSError):  # the menu's Continue will explain
            table = None
        if table:
            self.sit_at(table)
        else:
            self.show_menu()
            self.push_screen(LobbyScreen(self.account))

    def controller_for(self, table: Table) -> Controller:
        return controller_for(table, self.account)


class GuestMenu(MenuScreen):
    account: GuestAccount

    def entries(self) -> dict[str, tuple[str, Act]]:
        entries = super().entries()
        del entries["Standings"]  # it asks for a path
        entries["New game"] = ("a private one, against bots", entries["New game"][1])
        lobby = (
            "open, join or watch a shared table",
            lambda: self.app.push_screen(LobbyScreen(self.account)),
        )
        return {"Lobby": lobby, **entries}


class OpenTableScreen(NewGameScreen):
    account: GuestAccount
    heading = "Open a table"
    named = False

    def seat_options(self, seat: int) -> dict[str, tuple[str, str]]:
        if seat == 0:
            return {PERSON: (self.account.player, "you")}
        return super().seat_options(seat) | {PERSON: ("Person", "anyone who joins from the lobby")}

    def usual_seats(self) -> list[str]:
        return [VACANT, VACANT]

    def person_at(self, seat: int) -> Seat:
        account = self.account
        return Seat(VACANT) if seat else Seat(account.player, fingerprint=account.fingerprint)

    def begin(self, record: Record) -> Table:
        return self.account.lobby.open(record, self.account.fingerprint)


class LobbyScreen(BaseScreen[None]):
    account: GuestAccount
    heading = "Lobby"

    class Changed(Message):
        pass

    def __init__(self, account: GuestAccount) -> None:
        super().__init__(account)
        self.picker = Picker(id="list")
        self.welcome = Static(id="welcome")

    def body(self) -> Iterable[Widget]:
        yield Vertical(Static(Content(TREES), id="trees"), self.welcome, self.picker, id="lobby")

    def on_mount(self) -> None:
        self.account.lobby.watchers.add(self.notice_change)
        self.on_lobby_screen_changed()

    def on_unmount(self) -> None:
        self.account.lobby.watchers.discard(self.notice_change)

    def notice_change(self) -> None:
        self.post_message(self.Changed())

    def _line(self, table: HostedTable) -> str:
        seats, vacancies = table.record.seats, table.vacancies
        way = "Return" if table.seats_of(self.account.fingerprint) else "Join" if vacancies else "Watch"
        state = "finished" if table.record.over else f"turn {table.game.turns + 1}"
        state = f"{plural(len(vacancies), 'seat')} free" if vacancies else state
        names = [
            fit(seat.name, 12) + (" (bot)" if seat.bot else " (away)" if index in table.away else "")
            for index, seat in enumerate(seats)
            if index not in vacancies
        ]
        return f" {way:7}{set_cell_size(table.name, 10)}{state:13} {', '.join(names)}"

    def on_lobby_screen_changed(self) -> None:
        account = self.account
        tables = [
            table
            for table in account.lobby.tables
            if table.seats_of(account.fingerprint) or not table.record.over
        ]
        tables.sort(
            key=lambda table: (
                table.record.over,
                not table.seats_of(account.fingerprint),
                not table.vacancies,
            )
        )
        news = "Pick a table, or open one." if tables else "No tables yet: open one, and friends can join."
        self.welcome.update(Content(f"Welcome, {fit(account.player, 20)}. {news}"))
        self.picker.show(
            [
                *(Entry(self._line(table), partial(self.offer, table), table.name) for table in tables),
                Entry(" Open a new table", lambda: self.app.push_screen(OpenTableScreen(account))),
                Entry(" Menu: private games, lessons and settings", self.action_back),
            ]
        )

    def offer(self, table: HostedTable) -> None:
        app, account, lobby = self.app, self.account, self.account.lobby

        def sit() -> None:
            if table not in lobby.tables:
                raise BadInput("That table has closed.")
            self.ask_app(Replied(Sit(table)))

        def join() -> None:
            lobby.join(table, account.fingerprint, account.player)
            sit()

        if table in lobby.unfinished(account.fingerprint):
            give_up = partial(lobby.give_up, table, account.fingerprint)
            ask = partial(confirm, app, account, "Give up your seat for good?", "Give it up", give_up)
            choose(app, account, table.name, {sit: "Return to my seat", ask: "Give up my seat"})
        elif table.vacancies:
            choose(app, account, table.name, {join: "Join", sit: "Watch"})
        else:
            with reporting(app, account):
                sit()
