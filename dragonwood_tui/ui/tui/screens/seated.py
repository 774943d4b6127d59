"""A screen that belongs to the table in play: it passes commands to the controller, and follows it."""

from typing import ClassVar

from textual import events
from textual.binding import BindingType

from dragonwood_tui.config.keys import COMMANDS
from dragonwood_tui.play.commands import Command, Do
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import reporting


class SeatedScreen(BaseScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bound(command.value, f"do({command.value!r})") for command in Do if command.value in COMMANDS
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.account)
        self.controller = controller
        self.pressed_at = 0.0  # when the key or the click in hand was made
        self._stale = False

    def on_mount(self) -> None:
        self.controller.on_change = self.changed
        self.controller.catch_up()

    def on_screen_resume(self) -> None:
        self.changed()

    def changed(self) -> None:
        """Acted on once the messages already waiting have been dealt with, so a burst is one repaint."""
        if not self._stale:
            self._stale = True
            self.call_later(self._follow)

    def _follow(self) -> None:
        self._stale = False
        self.follow()
        if self.controller.pending_reply:
            self.ask_app(Replied(self.controller.take_pending_reply()))

    def follow(self) -> None:
        raise NotImplementedError

    def on_key(self, event: events.Key) -> None:
        self.pressed_at = event.time

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or self.controller.allows(Do(parameters[0]))

    def action_do(self, name: str) -> None:
        self.do(Do(name))

    def do(self, command: Command) -> None:
        with reporting(self.app, self.account):
            if reply := self.controller.do(command, self.pressed_at or None):
                self.ask_app(Replied(reply))
