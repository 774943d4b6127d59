"""What a guest's app has beyond the local one: the lobby, and the form that opens a table."""

from collections.abc import Iterable
from typing import cast

from rich.cells import set_cell_size
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.play.table import Table
from dragonwood_tui.ssh.guest import GuestAccount
from dragonwood_tui.ssh.lobby import VACANT
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.app import DragonwoodApp
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Ask
from dragonwood_tui.ui.tui.screens.forms import PERSON, NewGameScreen
from dragonwood_tui.ui.tui.screens.menu import TREES, MenuScreen
from dragonwood_tui.ui.tui.widgets.grid import fit
from dragonwood_tui.ui.tui.widgets.picker import Picker
from saves.record import Record, Seat


class GuestApp(DragonwoodApp):
    account: GuestAccount

    def menu(self) -> MenuScreen:
        return GuestMenu()

    def open_first_screen(self) -> None:
        try:
            table = self.account.last_game()
        except (Problem, OSError):  # the menu's Continue will explain
            table = None
        if table:
            self.sit_at(table)
        else:
            self.show_menu()
            self.push_screen(LobbyScreen())

    def sit_at(self, table: Table) -> None:
        super().sit_at(table)
        if table.hosted:
            self.account.lobby.arrive(table, self.account.fingerprint)


class GuestMenu(MenuScreen):
    def entries(self) -> dict[str, tuple[str, str]]:
        entries = {"lobby": ("Lobby", "open, join or watch a shared table"), **super().entries()}
        del entries["standings"]  # it asks for a path
        return entries | {"new": ("New game", "a private one, against bots")}

    def do_lobby(self) -> None:
        self.app.push_screen(LobbyScreen())


class OpenTableScreen(NewGameScreen):
    heading = "Open a table"
    named = False

    def seat_options(self, seat: int) -> dict[str, tuple[str, str]]:
        if seat == 0:
            return {PERSON: (self.app.account.player, "you")}
        return super().seat_options(seat) | {PERSON: ("Person", "anyone who joins from the lobby")}

    def usual_seats(self) -> list[str]:
        return [VACANT, VACANT]

    def person_at(self, seat: int) -> Seat:
        account = cast(GuestAccount, self.app.account)
        return Seat(VACANT) if seat else Seat(account.player, fingerprint=account.fingerprint)

    def begin(self, record: Record) -> None:
        account = cast(GuestAccount, self.app.account)
        self.app.sit_at(account.lobby.open(record, account.fingerprint))


class LobbyScreen(BaseScreen[None]):
    heading = "Lobby"

    class Changed(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.account = cast(GuestAccount, self.app.account)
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

    def _line(self, table: Table) -> str:
        seats, vacancies = table.record.seats, table.vacancies
        way = "Return" if self.account.seats_at(table) else "Join" if vacancies else "Watch"
        state = "finished" if table.game.over else f"turn {table.game.turns + 1}"
        state = f"{plural(len(vacancies), 'seat')} free" if vacancies else state
        names = [
            fit(seat.name, 12) + (" (bot)" if seat.bot else " (away)" if index in table.away else "")
            for index, seat in enumerate(seats)
            if index not in vacancies
        ]
        return f" {way:7}{set_cell_size(table.name, 10)}{state:13} {', '.join(names)}"

    def on_lobby_screen_changed(self) -> None:
        account = self.account
        tables = [table for table in account.lobby.tables if account.seats_at(table) or not table.game.over]
        tables.sort(key=lambda table: (table.game.over, not account.seats_at(table), not table.vacancies))
        news = "Pick a table, or open one." if tables else "No tables yet: open one, and friends can join."
        self.welcome.update(Content(f"Welcome, {fit(account.player, 20)}. {news}"))
        entries = {f"table {table.name}": self._line(table) for table in tables}
        self.picker.show(
            entries | {"open": " Open a new table", "back": " Menu: private games, lessons and settings"}
        )

    def do_open(self) -> None:
        self.app.push_screen(OpenTableScreen())

    def do_table(self, name: str) -> None:
        lobby, fingerprint = self.account.lobby, self.account.fingerprint
        table = next((table for table in lobby.tables if table.name == name), None)

        def chosen(answer: str | None) -> None:
            with self.app.reporting():
                if table not in lobby.tables or table is None:
                    raise BadInput("That table has closed.")
                if answer == "join":
                    lobby.join(table, fingerprint, self.account.player)
                if answer == "give_up":
                    self.app.confirm(
                        "Give up your seat for good?", "Give it up", lambda: lobby.give_up(table, fingerprint)
                    )
                elif answer:
                    self.app.sit_at(table)

        if table in lobby.unfinished(fingerprint):
            self.app.push_screen(
                Ask(name, {"sit": "Return to my seat", "give_up": "Give up my seat"}), chosen
            )
        elif table and table.vacancies:
            self.app.push_screen(Ask(name, {"join": "Join", "sit": "Watch"}), chosen)
        else:
            chosen("sit")
