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
from dragonwood_tui.ui.tui.screens.seated import SeatedScreen
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.table import paint_table
from dragonwood_tui.words.cards import written

FRAMES, FRAME_SECONDS = 5, 0.08


class TableScreen(SeatedScreen):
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
        scene = self.controller.scene()
        if self.tumbling:
            own = [roll for roll in scene.rolls if roll.seat == scene.view.seat != self.tumbling.seat]
            scene.rolls, scene.tumble = [*own, self.tumbling], self.frames[-1]
            scene.marked = self.tumbling.action.target
            scene.prompt, scene.tone = (
                f"{scene.names[self.tumbling.seat]}: {written(str(self.tumbling.action))}...",
                "gold",
            )
        paint_table(grid, scene)

    # Keeping up with the game

    def follow(self) -> None:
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
            self.set_timer(max(0.01, controller.table.pause_before_bot()), self.finish)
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
        if self.is_active and self.controller.snapshot.stage is Stage.OVER:
            self.ask_app(Replied(Show.RESULT))

    # Commands

    def on_key(self, event: events.Key) -> None:
        self.settle()  # any key skips the dice

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        self.pressed_at = message.time
        self.settle()
        if self.is_active and not isinstance(message.target, str):
            self.do(message.target)

    def action_aim(self, place: int) -> None:
        self.do(Aim(place))
