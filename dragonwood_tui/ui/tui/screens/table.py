"""The table: it passes keys and clicks to the controller, and keeps the picture in step."""

import random
from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.timer import Timer
from textual.widget import Widget

from dragonwood_tui.config.keys import AIMS, COMMANDS
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.play.commands import Aim, Command, Do, Show
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.scene import Control
from dragonwood_tui.play.sight import Stage
from dragonwood_tui.play.table import PACE
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen, now
from dragonwood_tui.ui.tui.screens.dialogs import reporting
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.table import paint_table

FRAMES, FRAME_SECONDS = 5, 0.08
_WITH_KEYS = [command.value for command in Do if command.value in COMMANDS]


class TableScreen(BaseScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(bound(name, f"do({name!r})") for name in _WITH_KEYS),
        *(bound(name, f"aim({place})") for place, name in enumerate(AIMS)),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.account)
        self.controller = controller
        self.canvas = Canvas(self.paint, "table")
        self.tumbling: Attacked | None = None
        self.frames: list[tuple[int, ...]] = []
        self.animation: Timer | None = None
        self.pressed_at = 0.0  # when the key or the click in hand was made
        self.stale = False

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        return [
            own for own in self.controller.controls() if own[1] in AIMS or self.controller.allows(Do(own[1]))
        ]

    def paint(self, grid: Grid) -> None:
        scene = self.controller.scene()
        if self.tumbling:
            scene.roll, scene.tumble = self.tumbling, self.frames[-1]
            scene.marked = self.tumbling.action.target
            scene.prompt, scene.tone = f"{scene.names[self.tumbling.seat]}: {self.tumbling.action}...", "gold"
        paint_table(grid, scene)

    # Keeping up with the game

    def on_mount(self) -> None:
        self.controller.on_change = self.changed
        self.controller.catch_up()

    def on_screen_resume(self) -> None:
        self.changed()

    def changed(self) -> None:
        """Acted on once the messages already waiting have been dealt with, so a burst is one repaint."""
        if not self.stale:
            self.stale = True
            self.call_later(self._follow)

    def _follow(self) -> None:
        self.stale = False
        controller, ui = self.controller, self.account.ui
        if controller.behind and not self.tumbling:
            roll = controller.unseen_roll()
            if roll and ui.animation and controller.table.speed != "instant" and self.is_active:
                self.tumbling = roll
                self.frames = [tuple(random.choices(FACES, k=len(roll.dice))) for _ in range(FRAMES)]
                self.animation = self.set_interval(FRAME_SECONDS, self.next_frame)
            else:
                controller.catch_up()
        if controller.sight.stage is Stage.OVER:
            self.set_timer(max(0.01, PACE[controller.table.speed]), self.finish)
        self.canvas.repaint()
        self.keybar.repaint()

    def next_frame(self) -> None:
        if self.frames[1:]:
            self.frames.pop()
            self.changed()
        else:
            self.settle()

    def settle(self) -> None:
        if self.animation:
            self.animation.stop()
            self.tumbling = self.animation = None
            self.controller.catch_up()
            self.changed()

    def finish(self) -> None:
        if self.is_active and self.controller.sight.stage is Stage.OVER:
            self.ask_app(Replied(Show.RESULT))

    # Commands

    def on_key(self, event: events.Key) -> None:
        self.pressed_at = event.time
        self.settle()  # any key skips the dice

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        self.pressed_at = message.time
        self.settle()
        if self.is_active and not isinstance(message.target, str):
            self.do(message.target)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or self.controller.allows(Do(parameters[0]))

    def action_do(self, name: str) -> None:
        self.do(Do(name))

    def action_aim(self, place: int) -> None:
        self.do(Aim(place))

    def do(self, command: Command) -> None:
        with reporting(self.app, self.account):
            if reply := self.controller.do(command, self.pressed_at or now()):
                self.ask_app(Replied(reply))
