"""The Textual app: it holds the controller of the table in play, and goes from screen to screen."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.screen import Screen
from textual.widgets import TextArea

from dragonwood_tui.config.keys import key_for, label, spellings
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.modes import controller_for
from dragonwood_tui.play.table.commands import (
    NOTHING,
    Command,
    Do,
    Menu,
    Question,
    Reply,
    Request,
    Show,
    Sit,
    Work,
)
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.typeahead import REPEAT_SECONDS, Press, RepeatDetector
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.terminal.internals import SharedStylesheet, detach, run_binding
from dragonwood_tui.ui.tui import themes
from dragonwood_tui.ui.tui.paint.layout import fits
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.base import (
    TOO_SMALL,
    BaseScreen,
    Replied,
    SettingChanged,
    now,
    reporting,
)
from dragonwood_tui.ui.tui.screens.dialogs import Ask, AskText
from dragonwood_tui.ui.tui.screens.forms import SettingsScreen
from dragonwood_tui.ui.tui.screens.menu import MenuScreen
from dragonwood_tui.ui.tui.screens.pages import Pages, help_screen
from dragonwood_tui.ui.tui.screens.result import ResultScreen
from dragonwood_tui.ui.tui.screens.table import TableScreen
from dragonwood_tui.ui.tui.widgets import NARROW, textual_keymap
from dragonwood_tui.words import pages
from saves.record import Record

INTERRUPTED = 130  # the usual exit status after Ctrl-C
_DECIDING = (Do.CONFIRM.value, Do.RELOAD.value)  # the keys that must not repeat


class DragonwoodApp(App[None], inherit_bindings=False):
    """The full-screen game. It opens at a table, at a replay, or else at the menu.

    With no `terminal`, Textual chooses the driver.
    """

    TITLE = "Dragonwood"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False  # it would offer to write screenshots
    ALLOW_SELECT = False

    def __init__(
        self,
        account: Account,
        opening: Table | Record | None = None,
        terminal: Terminal | None = None,
        *,
        at: int = 0,
    ) -> None:
        super().__init__(driver_class=terminal.driver_class() if terminal else None)
        detach(self)
        self.account = account
        self.terminal = terminal
        self.opening = opening
        self.opening_move = at  # the index of the move before which a record opens
        self.controller: Controller | None = None
        self._repeats = RepeatDetector()
        self._doubtful_key: events.Key | None = None  # waits to see whether it is being held down
        self.commands = spellings(account.config.keys)
        if terminal:
            terminal.mouse, terminal.ascii = account.ui.mouse, account.ui.ascii
            terminal.bound = set(self.commands)
        self.animation_level = "none"
        for name in ("dark", "light"):
            self.register_theme(themes.textual_theme(name))
        self.theme = f"dragonwood-{account.ui.theme}"
        self.stylesheet = SharedStylesheet(self.get_css_variables())

    @property
    def table(self) -> Table | None:
        """The table in play. Whoever runs the app must close it when the app ends."""
        if self.controller:
            return self.controller.table
        return self.opening if isinstance(self.opening, Table) else None

    def menu(self) -> MenuScreen:
        """Make the main menu. A server's app has its own."""
        return MenuScreen(self.account)

    def controller_for(self, table: Table) -> Controller:
        """Make this player's controller for a table. A server's app has its own kind."""
        return controller_for(table, self.account)

    def on_load(self) -> None:
        """Turn off eager tasks, which Textual turns on from Python 3.12 and which hang SSH logins."""
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        self.set_keymap(textual_keymap(self.account.config.keys))
        self.open_first_screen()

    def open_first_screen(self) -> None:
        """Show the table or the replay that the app was given, or else the menu."""
        if isinstance(self.opening, Table):
            self.sit_at(self.opening)
        elif self.opening:
            self.push_screen(
                AnalysisScreen(self.account, self.opening, at=self.opening_move), lambda _: self.show_menu()
            )
        else:
            self.show_menu()

    # The terminal

    def stop(self, status: int = 0) -> None:
        """Exit. Unlike `exit`, this may be called from outside the app, and before it has started."""
        self.call_later(self.exit, return_code=status)

    def copy_to_clipboard(self, text: str) -> None:
        """Copy through our own terminal, which drops the escape code if Textual writes it."""
        super().copy_to_clipboard(text)
        if self.terminal:
            self.terminal.copy(text)

    @property
    def too_small(self) -> bool:
        return not fits(*self.size)

    async def on_event(self, event: events.Event) -> None:
        """Exit on Ctrl-C. Ignore a key that is held down, and all input while the window is too small."""
        if isinstance(event, events.InputEvent) and not event.is_forwarded:
            key = event.key if isinstance(event, events.Key) else ""
            if key == "ctrl+c":
                self.stop(INTERRUPTED)
                return
            if self.too_small:  # the table is hidden, so only quitting works
                if self.commands.get(key) == "quit":
                    self.exit()
                return
            if self.terminal and isinstance(event, events.Key) and await self._holds_back(event):
                return
        await super().on_event(event)

    async def _holds_back(self, event: events.Key) -> bool:
        """Keep a held key from answering one question after another. A doubtful press waits an instant."""
        press = self._repeats.judge(event.key, event.time)
        if self.commands.get(event.key) not in _DECIDING or isinstance(self.focused, TextArea):
            press = Press.FRESH
        if press is Press.HELD:
            self._doubtful_key = None
        await self._release_key(self._doubtful_key)
        if press is Press.DOUBTFUL:
            self._doubtful_key = event
            self.set_timer(REPEAT_SECONDS, partial(self._release_key, event))
        return press is not Press.FRESH

    async def _release_key(self, event: events.Key | None) -> None:
        if event and event is self._doubtful_key:
            self._doubtful_key = None
            await super().on_event(event)

    async def on_key(self, event: events.Key) -> None:
        """Run the binding of a key that no widget took. If it has none, say so on the key line."""
        event.prevent_default()
        if not isinstance(screen := self.screen, BaseScreen):
            return
        screen.show_flash("")
        if not await run_binding(self, event.key):
            key = event.character if event.is_printable and event.key != "space" else label(event.key)
            help_key = key_for(self.account.config.keys, "help")
            screen.show_flash(f"{printable(key or '')} does nothing here. {help_key} is help.")

    def on_resize(self) -> None:
        self.call_later(self._pause_if_too_small)
        if self.screen_stack:
            self.redraw()

    def _pause_if_too_small(self) -> None:
        """Pause the bots while the window is too small, and word the notice to match."""
        waits = self.controller.pause(paused=self.too_small) if self.controller else True
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen):
                screen.too_small_notice.update(
                    f"{TOO_SMALL} The game {'waits' if waits else 'goes on'}.", layout=False
                )

    def redraw(self) -> None:
        """Draw the whole screen again."""
        if self.terminal:
            self.terminal.ascii = self.account.ui.ascii
            self.terminal.diff.forget()
        self.screen.refresh(layout=True)

    def on_setting_changed(self, message: SettingChanged) -> None:
        self.theme = f"dragonwood-{self.account.ui.theme}"
        if self.controller:
            self.controller.settings_changed(message.name)
        if message.name in ("art", "ascii"):
            self.redraw()

    # The controller's replies

    def on_replied(self, message: Replied) -> None:
        self.follow(message.reply)

    async def action_quit(self) -> None:
        """Leave the game, saving any table in play."""
        if self.controller:
            self.do(Do.QUIT)
        else:
            self.exit()

    def do(self, command: Command | None) -> None:
        """Pass a dialog's answer to the controller, and briefly ignore Enter in case it was doubled."""
        if self.controller:
            self.controller.guard.hold_enter()
            with reporting(self, self.account):
                self.follow(self.controller.do(command) if command else None)

    def follow(self, reply: Reply | None) -> None:
        """Act on a controller's reply: open a dialog or a screen, start some work, or exit."""
        match reply:
            case Question(text, verb, yes):
                self.follow(Menu(text, {NOTHING: "Go back", yes: verb}))
            case Menu(title, entries):
                self.push_screen(Ask(self.account, title, entries), self.do)
            case Request(text, value, limit, then):
                dialog = AskText(self.account, text, value, limit)
                self.push_screen(dialog, lambda typed: self.do(None if typed is None else then(typed)))
            case Work():
                self.run_worker(self._finish_work(reply), group="table")
            case Sit(table):
                self.sit_at(table)
            case Show.HELP:
                deck = self.controller.table.game.board.rules.deck if self.controller else None
                self.visit(help_screen(self.account, deck=deck, narrow=self.size.width < NARROW))
            case Show.SETTINGS:
                self.visit(SettingsScreen(self.account))
            case Show.MAIN_MENU:
                self.release_table()
                self.show_menu()
            case Show.EXIT:
                self.exit()
            case Show() if self.controller:
                self._show_table_screen(reply, self.controller)

    async def _finish_work(self, work: Work) -> None:
        with reporting(self, self.account):
            self.post_message(Replied(await work.result()))

    def _show_table_screen(self, what: Show, controller: Controller) -> None:
        """Open one of the screens that show the game in play."""
        record = controller.table.record
        if what is Show.TABLE:
            self._replace_screens(TableScreen(controller))
        elif what is Show.RESULT:
            self._replace_screens(ResultScreen(controller))
        elif what in (Show.REVIEW, Show.REPLAY):
            at = None if what is Show.REVIEW else 0
            self.visit(AnalysisScreen(self.account, record, controller.private_seats, at=at))
        else:
            scene = controller.scene()
            tabs = {
                "Log": partial(pages.log_page, scene.log, scene.first_new),
                "Discards": partial(pages.piles_page, scene.view, scene.names),
            }
            first = 1 if what is Show.DISCARDS else 0
            self.visit(Pages(self.account, tabs, first, at_end=what is Show.LOG))

    # Changing screens

    def visit(self, screen: Screen[None]) -> None:
        """Open a screen over this one. When it closes, Enter is briefly ignored at the table."""
        self.push_screen(screen, lambda _: self.do(None))

    def _replace_screens(self, screen: Screen[Any]) -> None:
        with self.batch_update():
            while len(self.screen_stack) > 1:
                self.pop_screen()
            self.push_screen(screen)

    def show_menu(self) -> None:
        """Close every screen and show the main menu."""
        self._replace_screens(self.menu())

    def sit_at(self, table: Table) -> None:
        """Leave any table in play, and start playing at this one."""
        self.opening = None
        self.release_table()
        controller = self.controller = self.controller_for(table)
        controller.guard.clock = now
        self._replace_screens(ResultScreen(controller) if table.record.over else TableScreen(controller))
        self._pause_if_too_small()
        self.run_worker(controller.run(), group="table")

    def release_table(self) -> None:
        """Stop the bots and close the table in play, if there is one."""
        controller, self.controller = self.controller, None
        if controller:
            self.workers.cancel_group(self, "table")
            controller.close()
