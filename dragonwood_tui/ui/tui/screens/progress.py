"""Progress: the trail, the album, the feats and practice, for each of the people who play here."""

from collections.abc import Iterable

from textual.widget import Widget

from ai.specs import LEVELS
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.modes.practice import PracticeTable, grade_games
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.progress import SCROLL_ROWS, Progress, paint_progress
from dragonwood_tui.ui.tui.screens.base import WAYS_OUT, reporting
from dragonwood_tui.ui.tui.screens.opponents import PlayersScreen, play_against
from dragonwood_tui.ui.tui.widgets import Canvas, bound, fixed_keys
from dragonwood_tui.words.cast import CAST

_PAGES = list(SCROLL_ROWS)


class ProgressScreen(PlayersScreen):
    """Shows what is known at once, while the coach goes over any new games."""

    BINDINGS = bound(left="turn(-1)", right="turn(1)", up="scroll(-1)", down="scroll(1)", confirm="confirm")
    BINDINGS += fixed_keys(**{str(number): f"play({level!r})" for number, level in enumerate(LEVELS, 1)})

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.progress = Progress(self.player, account.notebook().read(), account.ui.percentages)
        self.graded_for = 0  # the number of a player
        self.page = _PAGES[0]
        self.scrolled = self.furthest = 0  # in rows
        self.canvas = Canvas(self._paint, "table")

    def body(self) -> Iterable[Widget]:
        yield from (self.people, self.canvas)

    def controls(self) -> list[Control]:
        own: dict[str, list[Control]] = {
            "Trail": [(f"play {CAST[self.player.next_level].name}", "confirm")],
            "Album": [("scroll", "up", "down")],
            "Practice": [("practise", "confirm")],
        }
        return [("page", "left", "right"), *own.get(self.page, []), *WAYS_OUT]

    def show_player(self) -> None:
        """Show the player's progress, and have the coach go over their games if it has not been asked to."""
        self.progress.player, self.progress.notebook = self.player, self.account.notebook().read()
        if self.graded_for != self.player.number:
            self.graded_for = self.player.number
            self.call_after_refresh(lambda: self.run_worker(self._grade(), exclusive=True))

    async def _grade(self) -> None:
        with reporting(self.app, self.account):
            await grade_games(self.account, self.player.name, self._show)
        self._show("")

    def _show(self, working: str) -> None:
        self.progress.notebook, self.progress.working = self.account.notebook().read(), working
        self.canvas.repaint()

    def _paint(self, grid: Grid) -> None:
        self.furthest = paint_progress(grid, self.progress, self.page, self.scrolled)

    def action_open(self, index: int) -> None:
        self.page, self.scrolled = _PAGES[index % len(_PAGES)], 0
        self.repaint()

    def action_turn(self, step: int) -> None:
        self.action_open(_PAGES.index(self.page) + step)

    def action_scroll(self, step: int) -> None:
        self.scrolled = max(0, min(self.furthest, self.scrolled + step * SCROLL_ROWS[self.page]))
        self.canvas.repaint()

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "confirm":
            return self.page in ("Trail", "Practice")
        return action != "play" or self.page == "Trail"

    def action_play(self, level: str) -> None:
        self.perform(play_against, self.account, level)

    def action_confirm(self) -> None:
        if self.page == "Trail":
            self.action_play(self.player.next_level)
        elif self.progress.working and not self.account.notebook().due():
            self.show_flash(self.progress.working)
        else:
            self.perform(PracticeTable, self.account)
