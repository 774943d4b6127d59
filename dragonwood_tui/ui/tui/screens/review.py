"""The review: what the coach makes of a game."""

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
from dragonwood_tui.play.review import Reviewer
from dragonwood_tui.play.scene import Control
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.screens.pages import ScrollingScreen
from dragonwood_tui.ui.tui.screens.replay import play_on_from
from dragonwood_tui.ui.tui.widgets.button import ActionButton
from dragonwood_tui.words.review import SHOWN, review_report
from saves.record import Record

_PROGRESS_WIDTH = 10
_PAGE_MARGINS = 3  # columns for the page's padding and its scroll bar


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
        review = self.review = await self.reviewer.review(self.account.analyst, self.show_progress)
        self.on_resize()
        moves = [each.number - 1 for each in self.reviewer.mistakes(review)][:SHOWN]
        if self.reviewer.may_play_on:
            buttons = [
                ActionButton(
                    f"{'From' if self.narrow else 'Play from'} {n + 1}",
                    partial(play_on_from, self, self.record, n),
                )
                for n in moves
            ]
            await self.query_one("#foot").mount_all(buttons)
            self.squeeze_buttons()
