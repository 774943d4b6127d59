"""The lobby on the full screen, and the form that opens a table."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from rich.console import Group
from rich.table import Table as TextTable
from rich.text import Text
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from dragonwood_tui.engine.board import MAX_PLAYERS
from dragonwood_tui.play.live_game import Notice, Table
from dragonwood_tui.play.modes.guided import guided_game
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.lobby.hosted_table import VACANT, HostedTable, Talked
from dragonwood_tui.ssh.views import lobbying
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.paint.grid import fit, wrap
from dragonwood_tui.ui.tui.scenery import Title
from dragonwood_tui.ui.tui.screens.base import BaseScreen, do_nothing
from dragonwood_tui.ui.tui.screens.dialogs import choose, run_flow
from dragonwood_tui.ui.tui.screens.forms import PERSON, NewGameScreen
from dragonwood_tui.ui.tui.screens.menu import MenuScreen
from dragonwood_tui.ui.tui.screens.pages import Pages
from dragonwood_tui.ui.tui.widgets import Act, Choice, Picker, PickerItem, labelled, switch, text_field
from saves.record import Seat, Terms

_REFRESH = 1.0  # seconds between redraws for moves at other tables, of which a busy server has many
_ROWS_BELOW_TITLE, _MOST_TITLE_ROWS = 18, 9
_FRIENDS_LENGTH = 120


class GuestMenu(MenuScreen):
    """The main menu, with the lobby as its first entry."""

    account: GuestAccount

    def entries(self) -> dict[str, tuple[str, Act]]:
        entries = super().entries()
        entries["New game"] = ("a private one, against bots", entries["New game"][1])
        lobby = ("open, join or watch a shared table", partial(LobbyScreen, self.account))
        return {"Lobby": lobby, **entries}


def _describe(pace: Terms) -> tuple[str, str]:
    if pace.days:
        return f"slow: {pace.days} days", "that long for each move, and you start"
    if pace.clock:
        return f"clock: {pace.clock} s", "when it runs out, a bot makes that move"
    return "live", "for players who are online together"


class OpenTableScreen(NewGameScreen):
    """The form that opens a shared table: the new-game form, with seats for others, hints and a pace."""

    account: GuestAccount
    heading = "Open a table"
    named = False

    def seat_options(self, seat: int) -> dict[str, tuple[str, str]]:
        if seat == 0:
            return {PERSON: (self.account.player, "you")}
        return super().seat_options(seat) | {PERSON: ("Person", "a friend named below, or anyone who joins")}

    def usual_seats(self) -> list[str]:
        return [VACANT, VACANT]

    def more_rows(self) -> list[Widget]:
        pace = Choice("Pace", {each: _describe(each) for each in lobbying.PACES.values()}, Terms(), "pace")
        friends = text_field("", "friends", _FRIENDS_LENGTH)
        friends.placeholder = "anyone, or: ann, bob"
        hints = switch("Hints", "allows them, so the game is not rated", "hints")
        return [hints, pace, labelled("For friends", friends)]

    def terms(self) -> Terms:
        pace: Terms = self.value("pace")
        return replace(pace, hints=self.value("hints"))

    def person_at(self, seat: int) -> Seat:
        """Return the opener's seat, or one that is kept for the next of the named friends, or a free one."""
        account = self.account
        names = [name for name in self.query_one("#friends", Input).value.split(",") if name.strip()]
        others = [n for n in range(1, MAX_PLAYERS) if self.value(f"seat-{n}") == PERSON]
        if len(names) > len(others):
            raise BadInput(f"You named {plural(len(names), 'friend')}. Set a seat to Person for each.")
        friend = dict(zip(others, names, strict=False)).get(seat, "").strip()
        return lobbying.seat_for(account, friend) if seat else lobbying.own_seat(account)

    def begin(self, game: NewGame) -> Table:
        return lobbying.open_table(self.account, game)


class LobbyScreen(BaseScreen[None]):
    """Lists the shared tables, who is online and the latest talk."""

    account: GuestAccount
    heading = "Lobby"
    frame_width, frame_height = 80, 30

    def __init__(self, account: GuestAccount) -> None:
        super().__init__(account)
        self.picker = Picker(id="list")
        self.welcome, self.online, self.talk = Static(id="welcome"), Static(id="online"), Static(id="chat")
        self.banner, self.agenda = Title(), Static(id="agenda")
        self.newcomer = account.is_new and not account.lobby.unfinished(account.person_id)
        self.stale = False

    def body(self) -> Iterable[Widget]:
        yield from (self.banner, self.welcome, self.online, self.agenda, self.picker, self.talk)

    def controls(self) -> list[Control]:
        return [*([("next game", "next_table")] if self.agenda.display else []), *super().controls()]

    def on_mount(self) -> None:
        self.account.lobby.watchers.add(self.notice)

    def on_unmount(self) -> None:
        self.account.lobby.watchers.discard(self.notice)

    def show(self) -> None:
        self.banner.fit(min(self.app.size.height - _ROWS_BELOW_TITLE, _MOST_TITLE_ROWS))
        self.show_tables()

    def notice(self, notice: Notice) -> None:
        """Redraw at once for talk, and after a short delay for any other change."""
        if isinstance(notice, Talked):
            self.call_later(self.show_tables)
        elif not self.stale:
            self.stale = True
            delay = _REFRESH if len(self.account.lobby.tables) > 5 else _REFRESH / 10
            self.call_later(self.set_timer, delay, self.show_tables)

    def _line(self, table: HostedTable) -> str:
        way = lobbying.way_to_enter(table, self.account)
        state = lobbying.state_of(table, self.account)
        pace = " · slow" if table.record.terms.days else ""
        return f" {way:7}{state:13}{lobbying.players_of(table, self.account)}{pace}"

    def show_tables(self) -> None:
        """Bring the screen up to date with the lobby."""
        self.stale = False
        account, width = self.account, min(self.frame_width, self.app.size.width) - 6
        tables = lobbying.tables_for(account)
        news = "Pick a table, or open one." if tables else "No tables yet: open one, and friends can join."
        talk = [line for said in account.heard(account.lobby.talk)[-6:] for line in wrap(said.text, width, 2)]
        agenda = account.agenda_summary()
        self.agenda.display = bool(agenda)
        self.keybar.repaint()
        for widget, text in (
            (self.agenda, agenda),
            (self.welcome, f"Welcome, {fit(account.player, 20)}. {news}"),
            (self.online, fit(lobbying.who_is_online(account), width)),
            (self.talk, "\n".join(talk[-max(3, self.app.size.height // 5) :])),
        ):
            if text != str(widget.content):
                widget.update(Content(text))
        to_play: list[PickerItem] = []
        # Listed last, since on a busy server they would push everything else out of sight.
        to_watch: list[PickerItem] = []
        for table in tables:
            visit = partial(run_flow, self, lobbying.visit_table, table)
            section = to_watch if lobbying.way_to_enter(table, account) == "Watch" else to_play
            section.append(PickerItem(self._line(table), visit, table.record.id))
        learn = PickerItem(
            " New here? Play a short guided game", lambda: account.start(guided_game(account.player))
        )
        self.picker.show(
            [
                *to_play,
                PickerItem(" Open a new table", partial(OpenTableScreen, account)),
                *([learn] if self.newcomer else []),
                PickerItem(" Leaderboard", self.show_leaders),
                PickerItem(" Who is online, and muting", self.people),
                PickerItem(" Menu: private games, lessons, settings", self.action_back),
                *to_watch,
            ]
        )

    def show_leaders(self) -> None:
        """Open the leaderboard, with this guest's row highlighted."""
        table = TextTable(box=None, pad_edge=False, header_style="bold underline")
        table.add_column("Player", no_wrap=True, max_width=17 if self.narrow else 34)
        for heading in ("Rating", "Games", "Won"):
            table.add_column(heading, justify="right")
        for row in self.account.lobby.leaderboard.rows(self.account.person_id):
            style = "reverse" if row.key == self.account.person_id else "bold" if row.games else "dim"
            figures = (str(row.games), str(row.wins)) if row.games else ("bot", "")
            table.add_row(Text(row.name), str(row.rating), *figures, style=style)
        page = Group(table, "", Text(lobbying.ABOUT_RATINGS))
        self.app.push_screen(Pages(self.account, {"Leaderboard": lambda: page}))

    def people(self) -> None:
        """Show who is online, with the choice of muting each."""
        mutes = self.account.mutes(self.account.lobby.online)
        online = lobbying.who_is_online(self.account)
        choose(self, online, dict([(do_nothing, "Back"), *mutes.items()]))
