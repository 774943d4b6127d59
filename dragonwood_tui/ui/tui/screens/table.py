"""The table: it passes keys and clicks to the controller, and keeps the picture in step."""

import time
from collections.abc import Iterable

from textual import events
from textual.timer import Timer
from textual.widget import Widget

from dragonwood_tui.config.keys import COMMANDS, spellings
from dragonwood_tui.play.moments.animator import Animator
from dragonwood_tui.play.table.commands import Command, Do, Show
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Control, Scene
from dragonwood_tui.play.table.snapshot import Stage
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.moments import Backdrop, paint_moments
from dragonwood_tui.ui.tui.paint.table import paint_table
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.widgets import AIMING, Canvas, bound

_SHORTEST_TIMER = 0.01  # seconds; Textual's timers cannot take 0


class InGameScreen(BaseScreen[None]):
    """The base of the table and result screens, whose keys are commands for a controller."""

    BINDINGS = bound(**{each.value: f"do({each.value!r})" for each in Do if each.value in COMMANDS})

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.account)
        self.controller = controller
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

    def do(self, command: Command) -> None:
        """Pass a command to the controller, and its reply to the app."""
        self.perform(self.controller.do, command, self.pressed_at or None)


class TableScreen(InGameScreen):
    """The screen on which a game is played."""

    BINDINGS = AIMING

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.canvas = Canvas(self.paint, "table")
        self.animator = Animator(controller)
        self._backdrop: Backdrop | None = None  # kept, so that a moment's frames need not paint the table
        self._scene: Scene | None = None  # the backdrop's, or None if the table has changed since
        self._commands = spellings(self.account.config.keys)
        self._timer: Timer | None = None

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        scene = self._scene or self.controller.scene()
        return [*scene.urgent_controls, *scene.controls]

    def paint(self, grid: Grid) -> None:
        """Paint the controller's scene, and over it any moment that is on show."""
        if self._scene is None or self._backdrop is None or not self._backdrop.fills(grid):
            self._backdrop = self._paint_backdrop(Grid(*grid.region.size, pictures=grid.pictures))
        paint_moments(grid, self._backdrop, self.animator.frame, self.animator.reaction)

    def _paint_backdrop(self, grid: Grid) -> Backdrop:
        scene = self._scene = self.controller.scene()
        self.animator.adjust_scene(scene)
        paint_table(grid, scene)
        return Backdrop(grid, scene, self._backdrop)

    # Keeping up with the game

    def update_from_controller(self) -> None:
        """Catch up with the table, unless a roll has to build up first, and repaint."""
        self.animator.update(visible=self.is_active)
        self._scene = None
        self.repaint()
        self._set_timer()

    def next_frame(self) -> None:
        """Show what is due of the moments."""
        before = self.controller.snapshot
        self.animator.update(visible=self.is_active)
        if before is self.controller.snapshot:
            self.canvas.repaint()
            self._set_timer()
        else:
            self.changed()

    def _set_timer(self) -> None:
        """Wake for the next frame or, after the game's last moment, for the result. Otherwise stay asleep."""
        if self._timer:
            self._timer.stop()
        self._timer, table = None, self.controller.table
        if (seconds := self.animator.seconds_to_next) is not None:
            self._timer = self.set_timer(max(_SHORTEST_TIMER, seconds), self.next_frame)
        elif self.controller.snapshot.stage is Stage.OVER:
            seconds = table.asked_at + table.pause_before_bot() - time.monotonic()
            self._timer = self.set_timer(max(_SHORTEST_TIMER, seconds), self.show_result)

    def show_result(self) -> None:
        """Go to the result screen, if the game is still over and this screen is on top."""
        if self.is_active and self.controller.snapshot.stage is Stage.OVER:
            self.go_on_to(Show.RESULT)

    # Commands

    def interrupt(self, *, enter: bool = False) -> None:
        """Cut short any moment on show. The key or the click then goes on to do its own job."""
        if self.animator.frame or self.animator.reaction:
            self.animator.interrupt(enter=enter)
            self.changed()

    def on_key(self, event: events.Key) -> None:
        self.interrupt(enter=self._commands.get(event.key) == Do.CONFIRM.value)

    def on_click(self) -> None:
        self.interrupt()
