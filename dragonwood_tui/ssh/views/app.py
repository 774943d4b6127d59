"""A guest's full-screen app: the local one, with a lobby and talk."""

from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.timer import Timer

from dragonwood_tui.config.keys import PHRASES
from dragonwood_tui.play.commands import Reply, Show
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.table import Table
from dragonwood_tui.ssh.lobby.account import GuestAccount
from dragonwood_tui.ssh.lobby.controller import HostedController, controller_for
from dragonwood_tui.ssh.lobby.talk import ChatRoom
from dragonwood_tui.ssh.views import talk
from dragonwood_tui.ssh.views.lobby import GuestMenu, LobbyScreen
from dragonwood_tui.ssh.views.talk import Intent, TalkScreen, TypingDetector
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.ui.tui.app import DragonwoodApp
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.in_game import InGameScreen
from dragonwood_tui.ui.tui.screens.menu import MenuScreen


class GuestApp(DragonwoodApp):
    """The full-screen app of one guest. It adds the lobby and talk to the local app."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bound("talk", "talk"),
        *(bound(name, f"phrase({name!r})") for name in PHRASES),
    ]

    account: GuestAccount

    def on_load(self) -> None:
        self.typing = TypingDetector()
        self.held: tuple[events.Key, Timer] | None = None

    def menu(self) -> MenuScreen:
        return GuestMenu(self.account)

    def controller_for(self, table: Table) -> Controller:
        controller = controller_for(table, self.account)
        if isinstance(controller, HostedController) and self.terminal:
            controller.ring, controller.set_title = self.terminal.ring, self.terminal.set_title
        return controller

    def open_first_screen(self) -> None:
        """Open the guest's latest unfinished game, or else the lobby."""
        try:
            table = self.account.last_game()
        except (Problem, OSError):  # the menu's Continue will explain
            table = None
        if table:
            self.sit_at(table)
        else:
            self.show_lobby()

    def show_lobby(self) -> None:
        """Leave any table, and show the lobby with the main menu behind it."""
        with self.batch_update():
            self.release_table()
            self.show_menu()
            self.push_screen(LobbyScreen(self.account))

    def follow(self, reply: Reply | None) -> None:
        if reply is Show.TALK:
            self.action_talk()
        elif reply is Show.MAIN_MENU and isinstance(self.controller, HostedController):
            self.show_lobby()
        else:
            super().follow(reply)

    # Talk

    def audience(self) -> tuple[ChatRoom, str] | None:
        """Return the current screen's room and this guest's name there, or None if it has no talk."""
        screen = self.screen if self.screen_stack else None
        if isinstance(screen, InGameScreen) and isinstance(self.controller, HostedController):
            return self.controller.table.room, self.controller.name
        return (self.account.lobby.room, self.account.player) if isinstance(screen, LobbyScreen) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("talk", "phrase") or self.audience() is not None

    def action_talk(self, typed: str = "") -> None:
        """Open the line for talking, with any letters that were typed already."""
        if (audience := self.audience()) and isinstance(self.screen, BaseScreen):
            self.screen.show_flash("")  # clear any complaint that the sentence's first letter is not a key
            self.visit(TalkScreen(self.account, *audience, typed))

    def action_phrase(self, name: str) -> None:
        """Send one of the ready-made phrases."""
        if (audience := self.audience()) and isinstance(self.screen, BaseScreen):
            try:
                self.account.say(*audience, PHRASES[name])
            except BadInput as error:
                self.screen.show_flash(str(error))

    async def on_event(self, event: events.Event) -> None:
        """Send a sentence typed at the table or in the lobby to the talk line, so that it makes no move."""
        if not isinstance(event, events.Key) or event.is_forwarded or self.too_small or not self.audience():
            await super().on_event(event)
            return
        command = self.commands.get(event.key) or self.commands.get(event.character or "", "")
        intent = self.typing.judge(event.character or "" if event.is_printable else "", command, event.time)
        if intent is Intent.TALK:
            self._take_held_key()
            self.action_talk(self.typing.text)
        elif intent is Intent.HOLD and not self.held:
            self.held = event, self.set_timer(talk.HOLD, self._release)
        elif intent is Intent.OBEY and self.held and command == "back":
            self._take_held_key()
        elif intent is Intent.OBEY and self.held and command == "confirm":
            await self._release()
        elif intent is Intent.OBEY:
            await self._release()
            await super().on_event(event)

    def _take_held_key(self) -> events.Key | None:
        held, self.held = self.held, None
        if held is None:
            return None
        held[1].stop()
        return held[0]

    async def _release(self) -> None:
        if event := self._take_held_key():
            await super().on_event(event)
