"""The Textual app: it holds the table in play, and takes the player from screen to screen."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.screen import Screen

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table import PACE, Table
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.terminal.internals import detach
from dragonwood_tui.ui.tui import themes
from dragonwood_tui.ui.tui.screens.dialogs import Ask
from dragonwood_tui.ui.tui.screens.menu import MenuScreen
from dragonwood_tui.ui.tui.screens.pages import Pages
from dragonwood_tui.ui.tui.screens.result import ResultScreen
from dragonwood_tui.ui.tui.screens.study import ReplayScreen, ReviewScreen
from dragonwood_tui.ui.tui.screens.table import TableScreen
from dragonwood_tui.ui.tui.widgets.table import MIN_HEIGHT, MIN_WIDTH
from dragonwood_tui.words import pages
from saves.record import Record
from saves.store import Damaged, restore_backup

INTERRUPTED = 130


class DragonwoodApp(App[None], inherit_bindings=False):
    """Opens at a table, at a replay, or else at the menu. With no `terminal`, Textual chooses the driver."""

    TITLE = "Dragonwood"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    BINDINGS: ClassVar[list[BindingType]] = []
    ENABLE_COMMAND_PALETTE = False  # it would offer to write screenshots
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (MIN_WIDTH, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (MIN_HEIGHT, "-tall")]  # noqa: RUF012

    def __init__(
        self, account: Account, opening: Table | Record | None = None, terminal: Terminal | None = None
    ) -> None:
        super().__init__(driver_class=terminal.driver_class() if terminal else None)
        detach(self)
        self.account = account
        self.terminal = terminal
        if terminal:
            terminal.mouse, terminal.ascii = account.ui.mouse, account.ui.ascii
        self.opening = opening
        self.table = opening if isinstance(opening, Table) else None
        self.commands = {key: command for command, keys in account.config.keys.items() for key in keys}
        self.animation_level = "none"
        for name in ("dark", "light"):
            self.register_theme(themes.textual_theme(name))
        self.theme = f"dragonwood-{account.ui.theme}"

    def menu(self) -> MenuScreen:
        return MenuScreen()

    def on_load(self) -> None:
        """From Python 3.12, Textual makes the whole loop start tasks eagerly, and then SSH logins hang."""
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        self.open_first_screen()

    def open_first_screen(self) -> None:
        if isinstance(self.opening, Table):
            self.sit_at(self.opening)
        elif self.opening:
            self.push_screen(ReplayScreen(self.opening, public=False), lambda _: self.show_menu())
        else:
            self.show_menu()

    # The terminal

    def stop(self, status: int = 0) -> None:
        """Exit. Unlike `exit`, this may be called from outside the app, and before it has started."""
        self.call_later(self.exit, return_code=status)

    def command_for(self, event: events.Key) -> str:
        typed = event.character.lower() if event.character and event.is_printable else ""
        return self.commands.get(event.key) or self.commands.get(typed, "")

    def simulate_key(self, key: str) -> None:
        """As if from the terminal. An event sent in a screen's name would stop at that screen."""
        self.post_message(events.Key(key, None).set_sender(self))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent) and not event.is_forwarded:
            command = self.command_for(event) if isinstance(event, events.Key) else ""
            if isinstance(event, events.Key) and event.key == "ctrl+c":
                self.stop(INTERRUPTED)
                return
            if self.size.width < MIN_WIDTH or self.size.height < MIN_HEIGHT:  # no move is made unseen
                if command == "quit":
                    self.exit()
                return
        await super().on_event(event)

    def change_settings(self, **changes: Any) -> str:
        problem = self.account.choose(**changes)
        self.theme = f"dragonwood-{self.account.ui.theme}"
        if self.table and not self.table.hosted:
            self.table.pace = PACE[self.account.ui.speed]
            self.table.announce()
        if "ascii" in changes:
            self.redraw()
        return problem

    def on_resize(self) -> None:
        if self.screen_stack:
            self.redraw()

    def redraw(self) -> None:
        if self.terminal:
            self.terminal.ascii = self.account.ui.ascii
            self.terminal.diff.forget()
        self.screen.refresh(layout=True)

    # Questions

    def confirm(self, question: str, verb: str, then: Callable[[], object]) -> None:
        def answered(answer: str | None) -> None:
            if answer == "yes":
                then()

        self.push_screen(Ask(question, {"no": "Go back", "yes": verb}), answered)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a problem into a message."""
        try:
            yield
        except (Problem, OSError) as problem:
            self.push_screen(Ask(self.account.explain(problem), {"ok": "OK"}))

    # Ways from screen to screen

    def _only(self, screen: Screen[Any]) -> None:
        with self.batch_update():
            while len(self.screen_stack) > 1:
                self.pop_screen()
            self.push_screen(screen)

    def show_menu(self) -> None:
        self._only(self.menu())

    def show_help(self, page: str = "Keys") -> None:
        tabs: dict[str, Callable[[], RenderableType]] = {
            "Keys": partial(pages.keys_page, self.account.config.keys),
            "Rules": pages.rules_page,
            "Cards": pages.cards_page,
            "Your record": lambda: pages.record_page(self.account.profile.record()),
        }
        self.push_screen(Pages(tabs, list(tabs).index(page)))

    def sit_at(self, table: Table) -> None:
        if self.table is not table:
            self.release_table()
        self.table = table
        self._only(ResultScreen(table) if table.game.over else TableScreen(table))

    def show_result(self, table: Table) -> None:
        self._only(ResultScreen(table))

    def start_game(self, record: Record) -> None:
        with self.reporting():
            self.sit_at(self.account.start(record))

    def open_save(self, path: Path) -> None:
        def restore() -> None:
            with self.reporting():
                restore_backup(path)
                self.open_save(path)

        with self.reporting():
            try:
                self.sit_at(self.account.resume(path))
            except Damaged as damage:
                self.confirm(self.account.explain(damage.offer), "Open the backup", restore)

    def review(self, record: Record, only: list[int] | None = None) -> None:
        self.push_screen(ReviewScreen(record, only))

    def replay(self, record: Record, public: bool = False) -> None:
        self.push_screen(ReplayScreen(record, public))

    def release_table(self) -> None:
        table, self.table = self.table, None
        if table:
            self.account.leave(table)

    def leave_table(self, then: Callable[[], object]) -> None:
        """Leave the game in play, if there is one, asking first if it is not safely saved."""

        def leave() -> None:
            if then != self.exit:  # whoever ran the app sees to the table that it ends with
                self.release_table()
            then()

        if self.table and self.table.save_error:
            self.table.save()
        if self.table and self.table.save_error and not self.table.hosted:
            reason = self.account.explain(self.table.save_error)
            self.confirm(
                f"This game is not saved: {reason}. Its latest moves may be lost.", "Leave anyway", leave
            )
        else:
            leave()
