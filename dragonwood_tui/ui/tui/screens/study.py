"""Looking back at a game: the review and the replay."""

from collections.abc import Iterable

from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ai.coach.review import STRETCH, assemble, review_stretch
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.ui.tui.screens.base import BaseScreen, button
from dragonwood_tui.ui.tui.screens.pages import ScrollingScreen
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.scene import Control, Scene
from dragonwood_tui.ui.tui.widgets.table import paint_table
from dragonwood_tui.words.narration import latest_roll, story
from dragonwood_tui.words.replay import frames
from dragonwood_tui.words.review import SHOWN, graded_seats, listed_seats, review_report
from saves.record import Record


class ReviewScreen(ScrollingScreen):
    heading = "Review"

    def __init__(self, record: Record, only: list[int] | None) -> None:
        """With `only`, the game was among strangers: just those seats are graded, and none plays on."""
        super().__init__()
        self.record = record
        self.only = only
        self.text = Static(markup=False)

    def body(self) -> Iterable[Widget]:
        page = VerticalScroll(self.text, id="page")
        page.can_focus = False
        yield page
        yield Horizontal(button("Back", "back"), classes="buttons", id="foot")

    def controls(self) -> list[Control]:
        scrolling = [("up", "up"), ("down", "down")]
        return [*scrolling, ("left|right", "move"), ("confirm", "choose"), ("back", "back"), ("quit", "quit")]

    def on_mount(self) -> None:
        self.run_worker(self.work())

    async def work(self) -> None:
        record = self.record
        listed = self.only or listed_seats(record)
        graded, script, steps = self.only or graded_seats(record, listed), record.script(), []
        for start in range(0, len(record.moves) + 1, STRETCH):
            done = 30 * start // (len(record.moves) + 1)
            self.text.update(Content(f"Reviewing move {start + 1} of {len(record.moves)}  {'█' * done:·<30}"))
            steps += await self.app.account.offload(review_stretch, script, graded, start)
        review = assemble(script, graded, steps)
        self.text.update(review_report(review, record, listed))
        moves = [each.move for seat in listed for each in review.mistakes.get(seat, [])[:SHOWN]]
        if self.only is None:
            buttons = [button(f"Play from {move + 1}", f"from-{move}") for move in moves[:SHOWN]]
            await self.query_one("#foot").mount_all(buttons)

    def do_from(self, move: str) -> None:
        self.app.start_game(self.record.before(int(move)))

    def do_left(self) -> None:
        self.focus_previous()

    def do_right(self) -> None:
        self.focus_next()


class ReplayScreen(BaseScreen[None]):
    def __init__(self, record: Record, public: bool) -> None:
        super().__init__()
        self.record = record
        self.reveal = record.game.over and not public
        self.frames = list(frames(record, self.reveal))
        self.index = 0
        self.canvas = Canvas(self.paint, "table")

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        steps = [("left", "back"), ("right", "forward"), ("up", "back 10"), ("down", "forward 10")]
        return [*steps, *[("confirm", "play on")] * self.reveal, ("back", "close"), ("quit", "quit")]

    def paint(self, grid: Grid) -> None:
        frame, names, account = self.frames[self.index], self.record.names, self.app.account
        log = story(frame.events, names)
        seen = len(story(self.frames[self.index - 1].events, names)) if self.index else 0
        scene = Scene(frame.view, names, account.config.keys, account.ui.sort, log, min(seen, len(log) - 1))
        scene.banner, scene.prompt = f"Replay {self.index + 1}/{len(self.frames)}", frame.text
        scene.curtain = "Hands are hidden."
        scene.roll = latest_roll(frame.events)
        scene.buttons = [("right", "Next"), ("left", "Back")]
        if frame.action is not None:
            scene.selection = Selection(frame.view, account.ui.sort)
            scene.selection.adopt(frame.action)
            scene.selection.cursor = None
            scene.marked = frame.action.target if isinstance(frame.action, Capture) else None
        paint_table(grid, scene)

    def do_right(self, step: int = 1) -> None:
        self.index = max(0, min(len(self.frames) - 1, self.index + step))
        self.canvas.repaint()

    def do_left(self) -> None:
        self.do_right(-1)

    def do_up(self) -> None:
        self.do_right(-10)

    def do_down(self) -> None:
        self.do_right(10)

    do_toggle = do_right

    def do_confirm(self) -> None:
        if self.reveal and self.index < len(self.record.moves):
            question = f"Play on from before move {self.index + 1}, as a new save?"
            self.app.confirm(question, "Play on", lambda: self.app.start_game(self.record.before(self.index)))
