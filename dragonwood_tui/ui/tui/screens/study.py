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
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Do, Sit
from dragonwood_tui.play.replay import Replay
from dragonwood_tui.play.review import Reviewer
from dragonwood_tui.play.scene import Control
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import confirm, reporting
from dragonwood_tui.ui.tui.screens.pages import ScrollingScreen
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.table import paint_table
from dragonwood_tui.words.review import SHOWN, review_report
from saves.record import Record

_PROGRESS_WIDTH = 10
_PAGE_MARGINS = 3  # columns for the page's padding and its scroll bar


def _play_on(screen: BaseScreen[None], record: Record, move: int) -> None:
    """Start a new save from the position before a move, and go to its table."""
    with reporting(screen.app, screen.account):
        screen.ask_app(Replied(Sit(screen.account.start(record.before(move)))))


class ReviewScreen(ScrollingScreen):
    """The coach's report on a game."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bound("left", "app.focus_previous"),
        bound("right", "app.focus_next"),
    ]

    heading = "Review"

    def __init__(self, account: Account, record: Record, private: list[int] | None = None) -> None:
        super().__init__(account)
        self.record = record
        self.reviewer = Reviewer(record, private)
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
        self.run_worker(self.run_review())

    def on_resize(self, event: events.Resize | None = None) -> None:
        if self.review:
            self.text.update(
                review_report(self.review, self.record, self.reviewer.listed, self.size.width - _PAGE_MARGINS)
            )

    def show_progress(self, done: int) -> None:
        """Show how many moves the coach has been through."""
        moves = len(self.record.moves)
        bar = "█" * (_PROGRESS_WIDTH * done // (moves + 1))
        self.text.update(Content(f"Reviewing move {done} of {moves}  {bar:·<{_PROGRESS_WIDTH}}"))

    async def run_review(self) -> None:
        """Review the game, show the report, and add a button to play on from each listed mistake."""
        review = self.review = await self.reviewer.review(self.account.offload, self.show_progress)
        self.on_resize()
        moves = [each.number - 1 for each in self.reviewer.mistakes(review)][:SHOWN]
        if self.reviewer.may_play_on:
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
    """Shows a recorded game on the table, one move at a time."""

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
        self.replay = Replay(account, record, private)
        self.canvas = Canvas(lambda grid: paint_table(grid, self.replay.scene()), "table")

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        controls: list[Control] = [
            ("step", "left", "right"),
            ("next mistake", "next_mistake"),
            ("last", "last_mistake"),
            ("by 10", "up", "down"),
        ]
        if self.replay.reviewer.reveals:
            controls.append(("play on", "confirm"))
        return [*controls, ("close", "back"), ("quit", "quit")]

    def on_mount(self) -> None:
        self.run_worker(self._mark_mistakes())

    async def _mark_mistakes(self) -> None:
        await self.replay.find_mistakes()
        self.canvas.repaint()

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        if message.target in (Do.LEFT, Do.RIGHT):
            self.action_step(1 if message.target is Do.RIGHT else -1)
        elif message.target is Do.NEXT_MISTAKE:
            self.action_jump(1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "play_on" or self.replay.can_play_on

    def action_step(self, moves: int) -> None:
        self.replay.step(moves)
        self.canvas.repaint()

    def action_jump(self, direction: int) -> None:
        """Go to the next mistake (1) or the previous one (-1), or say why there is none."""
        if self.replay.go_to_mistake(direction):
            self.canvas.repaint()
        elif self.replay.mistakes is None:
            self.show_flash("The coach is still looking.")
        else:
            self.show_flash(f"No mistake {'after' if direction > 0 else 'before'} this move.")

    def action_play_on(self) -> None:
        """Offer to start a new save from the position on show."""
        record, move = self.replay.record, self.replay.index
        question = f"Play on from before move {move + 1}, as a new save?"
        confirm(self.app, self.account, question, "Play on", partial(_play_on, self, record, move))
