"""Progress: the player's record, and the way to practice."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.modes.practice import PracticeTable, review_latest_games
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.bindings import MOVE_FOCUS
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.progress import paint_progress
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import go_to_table, reporting
from dragonwood_tui.ui.tui.screens.opponents import play_against
from dragonwood_tui.ui.tui.widgets import ActionButton, Canvas
from dragonwood_tui.words import cast, progress


class ProgressScreen(BaseScreen[None]):
    """Shows the rating, the accuracy and the results, while the coach goes over any new games."""

    BINDINGS: ClassVar[list[BindingType]] = [*MOVE_FOCUS]
    AUTO_FOCUS = "Button"

    heading = "Your progress"
    frame_width, frame_height = 104, 34

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.hold_buttons()  # so that a double click on the menu starts nothing
        self.profile, self.notebook = account.profile.up_to_date(), account.notebook.read()
        self.working = ""  # how far the coach has got, while it goes over new games
        self.canvas = Canvas(self._paint, "table")

    def body(self) -> Iterable[Widget]:
        rival = cast.name_of(self.account.config.bot(self.profile.next_level))
        buttons = {"Practise": self._practise, f"Play {rival}": self._play, "Back": self.action_back}
        yield self.canvas
        yield Horizontal(*(ActionButton(*each) for each in buttons.items()), id="foot", classes="buttons")

    def controls(self) -> list[Control]:
        return [("move", "left", "right"), *super().controls()[1:]]

    def on_mount(self) -> None:
        self.run_worker(self._review_games())

    async def _review_games(self) -> None:
        with reporting(self.app, self.account):
            await review_latest_games(
                self.account, lambda *step: self._show(progress.going_over_games(*step))
            )
        self._show("")

    def _show(self, working: str) -> None:
        self.notebook, self.working = self.account.notebook.read(), working
        self.canvas.repaint()

    def _paint(self, grid: Grid) -> None:
        paint_progress(grid, self.profile, self.notebook, self.working)

    def _practise(self) -> None:
        if self.working and not self.account.notebook.due():
            self.show_flash(self.working)
        else:
            go_to_table(self, partial(PracticeTable, self.account))

    def _play(self) -> None:
        play_against(self, self.profile.next_level)
