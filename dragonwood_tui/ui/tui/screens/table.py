"""The table: it passes keys and clicks to the controller, and keeps the picture in step."""

import random
from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.timer import Timer
from textual.widget import Widget

from dragonwood_tui.config.keys import AIMS
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.play.commands import Aim, Show
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.scene import Control
from dragonwood_tui.play.snapshot import Stage
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.in_game import InGameScreen
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.table import paint_table

FRAMES, FRAME_SECONDS = 5, 0.08  # of the dice's animation
_SHORTEST_TIMER = 0.01  # seconds; Textual's timers cannot take 0


class TableScreen(InGameScreen):
    """The screen on which a game is played."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(bound(name, f"aim({place})") for place, name in enumerate(AIMS)),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.canvas = Canvas(self.paint, "table")
        self.tumbling: Attacked | None = None
        self.frames: list[tuple[int, ...]] = []
        self.animation: Timer | None = None

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        scene = self.controller.scene()
        return [*scene.urgent_controls, *scene.controls]

    def paint(self, grid: Grid) -> None:
        """Paint the controller's scene, with the dice in mid-air while they tumble."""
        scene = self.controller.scene()
        if self.tumbling:
            scene.show_tumbling(self.tumbling, self.frames[-1])
        paint_table(grid, scene)

    # Keeping up with the game

    def update_from_controller(self) -> None:
        """Catch up with the table, first animating any new roll, and repaint."""
        controller, ui = self.controller, self.account.ui
        if controller.behind and not self.tumbling:
            roll = controller.unseen_roll()
            if roll and ui.animation and controller.table.speed != "instant" and self.is_active:
                self.tumbling = roll
                self.frames = [tuple(random.choices(FACES, k=len(roll.dice))) for _ in range(FRAMES)]
                self.animation = self.set_interval(FRAME_SECONDS, self.next_frame)
            else:
                controller.catch_up()
        if controller.snapshot.stage is Stage.OVER:
            self.set_timer(max(_SHORTEST_TIMER, controller.table.pause_before_bot()), self.show_result)
        self.canvas.repaint()
        self.keybar.repaint()

    def next_frame(self) -> None:
        """Show the dice's next faces, or their result after the last frame."""
        if len(self.frames) > 1:
            self.frames.pop()
            self.changed()
        else:
            self.stop_tumbling()

    def stop_tumbling(self) -> None:
        """End the dice's animation, if it is running, and show the result."""
        if self.animation:
            self.animation.stop()
            self.tumbling = self.animation = None
            self.controller.catch_up()
            self.changed()

    def show_result(self) -> None:
        """Go to the result screen, if the game is still over and this screen is on top."""
        if self.is_active and self.controller.snapshot.stage is Stage.OVER:
            self.ask_app(Replied(Show.RESULT))

    # Commands

    def on_key(self, event: events.Key) -> None:
        self.stop_tumbling()  # any key skips the dice

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        self.pressed_at = message.time
        self.stop_tumbling()
        if self.is_active and not isinstance(message.target, str):
            self.do(message.target)

    def action_aim(self, place: int) -> None:
        self.do(Aim(place))
