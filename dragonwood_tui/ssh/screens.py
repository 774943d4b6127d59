"""What a guest's app has beyond the local one: the lobby, and the form that opens a table."""

from collections.abc import Iterable
from typing import cast

from rich.cells import set_cell_size
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.errors import BadInput, Problem
from dragonwood_tui.ssh.guest import GuestHome
from dragonwood_tui.ssh.lobby import VACANT
from dragonwood_tui.table import Table
from dragonwood_tui.text import plural
from dragonwood_tui.ui.app import DragonwoodApp
from dragonwood_tui.ui.screens.base import BaseScreen
from dragonwood_tui.ui.screens.dialogs import Ask
from dragonwood_tui.ui.screens.forms import PERSON, NewGameScreen
from dragonwood_tui.ui.screens.menu import TREES, MenuScreen
from dragonwood_tui.ui.widgets.grid import fit
from dragonwood_tui.ui.widgets.picker import Picker
from saves.record import Record, Seat


class GuestApp(DragonwoodApp):
    home: GuestHome

    def menu(self) -> MenuScreen:
        return GuestMenu()

    def open_first_screen(self) -> None:
        try:
            table = self.home.last_game()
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
            self.home.lobby.arrive(table, self.home.key)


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
            return {PERSON: (self.app.home.player, "you")}
        return super().seat_options(seat) | {PERSON: ("Person", "anyone who joins from the lobby")}

    def usual_seats(self) -> list[str]:
        return [VACANT, VACANT]

    def person_at(self, seat: int) -> Seat:
        home = cast(GuestHome, self.app.home)
        return Seat(VACANT) if seat else Seat(home.player, key=home.key)

    def begin(self, record: Record) -> None:
        home = cast(GuestHome, self.app.home)
        self.app.sit_at(home.lobby.open(record, home.key))


class LobbyScreen(BaseScreen[None]):
    heading = "Lobby"

    class Changed(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.home = cast(GuestHome, self.app.home)
        self.picker = Picker(id="list")
        self.welcome = Static(id="welcome")

    def body(self) -> Iterable[Widget]:
        yield Vertical(Static(Content(TREES), id="trees"), self.welcome, self.picker, id="lobby")

    def on_mount(self) -> None:
        self.home.lobby.watchers.add(self.notice_change)
        self.on_lobby_screen_changed()

    def on_unmount(self) -> None:
        self.home.lobby.watchers.discard(self.notice_change)

    def notice_change(self) -> None:
        self.post_message(self.Changed())

    def _line(self, table: Table) -> str:
        seats, vacancies = table.record.seats, table.vacancies
        way = "Return" if self.home.seats_at(table) else "Join" if vacancies else "Watch"
        state = "finished" if table.game.over else f"turn {table.game.turns + 1}"
        state = f"{plural(len(vacancies), 'seat')} free" if vacancies else state
        names = [
            fit(seat.name, 12) + (" (bot)" if seat.bot else " (away)" if index in table.away else "")
            for index, seat in enumerate(seats)
            if index not in vacancies
        ]
        return f" {way:7}{set_cell_size(table.name, 10)}{state:13} {', '.join(names)}"

    def on_lobby_screen_changed(self) -> None:
        home = self.home
        tables = [table for table in home.lobby.tables if home.seats_at(table) or not table.game.over]
        tables.sort(key=lambda table: (table.game.over, not home.seats_at(table), not table.vacancies))
        news = "Pick a table, or open one." if tables else "No tables yet: open one, and friends can join."
        self.welcome.update(Content(f"Welcome, {fit(home.player, 20)}. {news}"))
        entries = {f"table {table.name}": self._line(table) for table in tables}
        self.picker.show(
            entries | {"open": " Open a new table", "back": " Menu: private games, lessons and settings"}
        )

    def do_open(self) -> None:
        self.app.push_screen(OpenTableScreen())

    def do_table(self, name: str) -> None:
        lobby, key = self.home.lobby, self.home.key
        table = next((table for table in lobby.tables if table.name == name), None)

        def chosen(answer: str | None) -> None:
            with self.app.reporting():
                if table not in lobby.tables or table is None:
                    raise BadInput("That table has closed.")
                if answer == "join":
                    lobby.join(table, key, self.home.player)
                if answer == "give_up":
                    self.app.confirm(
                        "Give up your seat for good?", "Give it up", lambda: lobby.give_up(table, key)
                    )
                elif answer:
                    self.app.sit_at(table)

        if table in lobby.unfinished(key):
            self.app.push_screen(
                Ask(name, {"sit": "Return to my seat", "give_up": "Give up my seat"}), chosen
            )
        elif table and table.vacancies:
            self.app.push_screen(Ask(name, {"join": "Join", "sit": "Watch"}), chosen)
        else:
            chosen("sit")
