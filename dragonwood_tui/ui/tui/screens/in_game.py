"""A screen that belongs to the table in play: it passes commands to the controller, and follows it."""

from typing import ClassVar

from textual import events
from textual.binding import BindingType

from dragonwood_tui.config.keys import COMMANDS
from dragonwood_tui.play.table.commands import Command, Do
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.widgets import bound


class InGameScreen(BaseScreen[None]):
    """The base of the table and result screens, whose keys are commands for a controller."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bound(command.value, f"do({command.value!r})") for command in Do if command.value in COMMANDS
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.account)
        self.controller = controller
        self.pressed_at = 0.0  # the time of the latest key press or click
        self._update_pending = False

    def on_mount(self) -> None:
        self.controller.on_change = self.changed
        self.controller.catch_up()

    def catch_up(self) -> None:
        self.changed()

    def changed(self) -> None:
        """Schedule an update for after the messages now waiting, so that a burst repaints only once."""
        if not self._update_pending:
            self._update_pending = True
            self.call_later(self._update)

    def _update(self) -> None:
        self._update_pending = False
        self.update_from_controller()
        self.go_on_to(self.controller.take_pending_reply())

    def update_from_controller(self) -> None:
        """Bring the screen up to date with the controller."""
        raise NotImplementedError

    def on_key(self, event: events.Key) -> None:
        self.pressed_at = event.time

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn off the bindings of commands that the controller does not allow now."""
        return action != "do" or self.controller.allows(Do(parameters[0]))

    def action_do(self, name: str) -> None:
        self.do(Do(name))

    def do(self, command: Command) -> None:
        """Pass a command to the controller, and its reply to the app."""
        self.perform(self.controller.do, command, self.pressed_at or None)
