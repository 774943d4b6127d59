"""Looking back at a game: the review and the replay."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from ai.coach.review import Review
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Do, Sit
from dragonwood_tui.play.hindsight import Hindsight
from dragonwood_tui.play.scene import Control, Scene
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import confirm, reporting
from dragonwood_tui.ui.tui.screens.pages import ScrollingScreen
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.table import paint_table
from dragonwood_tui.words.cards import written
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.narration import credits, recent_rolls, story
from dragonwood_tui.words.replay import frames
from dragonwood_tui.words.review import SHOWN, review_report
from saves.record import Record


def _play_on(screen: BaseScreen[None], record: Record, move: int) -> None:
    with reporting(screen.app, screen.account):
        screen.ask_app(Replied(Sit(screen.account.start(record.before(move)))))


class ReviewScreen(ScrollingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "app.focus_previous"),
        bound("right", "app.focus_next"),
    ]

    heading = "Review"

    def __init__(self, account: Account, record: Record, private: list[int] | None = None) -> None:
        super().__init__(account)
        self.record = record
        self.hindsight = Hindsight(record, private)
        self.review: Review | None = None

    def body(self) -> Iterable[Widget]:
        yield self.page
        yield Horizontal(ActionButton("Back", self.action_back), classes="buttons squeezes", id="foot")

    def controls(self) -> list[Control]:
        scrolling = [("up", "up"), ("down", "down")]
        return [
            *scrolling,
            ("move", "left", "right"),
            ("choose", "confirm"),
            ("back", "back"),
            ("quit", "quit"),
        ]

    def on_mount(self) -> None:
        self.show_progress(0)
        self.run_worker(self.work())

    def on_resize(self, event: events.Resize | None = None) -> None:
        if self.review:
            self.text.update(
                review_report(self.review, self.record, self.hindsight.listed, self.size.width - 3)
            )

    def show_progress(self, done: int) -> None:
        moves = len(self.record.moves)
        self.text.update(
            Content(f"Reviewing move {done} of {moves}  {'█' * (10 * done // (moves + 1)):·<10}")
        )

    async def work(self) -> None:
        review = self.review = await self.hindsight.review(self.account.offload, self.show_progress)
        self.on_resize()
        moves = [each.number - 1 for each in self.hindsight.mistakes(review)][:SHOWN]
        if self.hindsight.may_play_on:
            buttons = [
                ActionButton(
                    f"{'From' if self.narrow else 'Play from'} {n + 1}",
                    partial(_play_on, self, self.record, n),
                )
                for n in moves
            ]
            await self.query_one("#foot").mount_all(buttons)
            self.squeeze_buttons()


class ReplayScreen(BaseScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "step(-1)"),
        bound("right", "step(1)"),
        bound("toggle", "step(1)"),
        bound("up", "step(-10)"),
        bound("down", "step(10)"),
        bound("confirm", "play_on"),
        bound("next_mistake", "jump(1)"),
        bound("last_mistake", "jump(-1)"),
    ]

    def __init__(self, account: Account, record: Record, private: list[int] | None = None) -> None:
        super().__init__(account)
        self.record = record
        self.hindsight = Hindsight(record, private)
        self.reveal = self.hindsight.reveals
        self.marks: dict[int, str] | None = None  # until the coach has been through the game
        self.frames = list(frames(record, self.reveal, written))
        self.names = shown_names(record)
        self.credits = credits(record, self.names)
        self.index = 0
        self.canvas = Canvas(self.paint, "table")

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        steps = [
            ("step", "left", "right"),
            ("next mistake", "next_mistake"),
            ("last", "last_mistake"),
            ("by 10", "up", "down"),
        ]
        return [*steps, *[("play on", "confirm")] * self.reveal, ("close", "back"), ("quit", "quit")]

    def paint(self, grid: Grid) -> None:
        frame, names, account = self.frames[self.index], self.names, self.account
        log = story(frame.events, names, self.credits, written)
        seen = (
            len(story(self.frames[self.index - 1].events, names, self.credits, written)) if self.index else 0
        )
        scene = Scene(frame.view, names, account.config.keys, account.ui.sort, log, min(seen, len(log) - 1))
        scene.banner, scene.prompt = f"Replay {self.index + 1}/{len(self.frames)}", frame.text
        scene.rolls = recent_rolls(frame.events, log, SPECTATOR)
        if mark := (self.marks or {}).get(self.index):
            scene.banner, scene.urgent = f"Mistake {self.index + 1}/{len(self.frames)}", True
            scene.prompt, scene.tone = written(mark), "bad"
        scene.buttons = [(Do.RIGHT, "Next"), (Do.LEFT, "Back"), (Do.NEXT_MISTAKE, "Mistake")]
        if frame.action is not None:
            scene.selection = Selection(frame.view, account.ui.sort)
            scene.selection.adopt(frame.action)
            scene.selection.cursor, scene.replayed = None, True
            scene.marked = frame.action.target if isinstance(frame.action, Capture) else None
        paint_table(grid, scene)

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        if message.target in (Do.LEFT, Do.RIGHT):
            self.action_step(1 if message.target is Do.RIGHT else -1)
        elif message.target is Do.NEXT_MISTAKE:
            self.action_jump(1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "play_on" or (self.reveal and self.index < len(self.record.moves))

    def action_step(self, step: int) -> None:
        self.index = max(0, min(len(self.frames) - 1, self.index + step))
        self.canvas.repaint()

    def on_mount(self) -> None:
        self.run_worker(self.mark())

    async def mark(self) -> None:
        self.marks = await self.hindsight.marks(self.account.offload)
        self.canvas.repaint()

    def action_jump(self, way: int) -> None:
        steps = [(move - self.index) * way for move in self.marks or {}]
        if ahead := [step for step in steps if step > 0]:
            self.action_step(way * min(ahead))
        elif self.marks is None:
            self.show_flash("The coach is still looking.")
        else:
            self.show_flash(f"No mistake {'after' if way > 0 else 'before'} this move.")

    def action_play_on(self) -> None:
        question = f"Play on from before move {self.index + 1}, as a new save?"
        confirm(self.app, self.account, question, "Play on", partial(_play_on, self, self.record, self.index))
