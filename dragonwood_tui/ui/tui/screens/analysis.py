"""The analysis board: a recorded game on the table, with its chart and its mistakes."""

from collections.abc import Iterable

from textual.widget import Widget

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analysis.board import AnalysisBoard
from dragonwood_tui.play.table.commands import Aim, Command, Do, Pick, Question, Switch, Work
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.analysis import lay_out_board, paint_board
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.layout import fits
from dragonwood_tui.ui.tui.screens.base import BaseScreen, do_nothing
from dragonwood_tui.ui.tui.screens.dialogs import choose
from dragonwood_tui.ui.tui.widgets import AIMING, Canvas, bound
from saves.record import Record

_TABLE_KEYS = (Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE, Do.COUNT, Do.RELOAD, Do.CONFIRM)
_STEPS: dict[Command, int] = {Do.LEFT: -1, Do.RIGHT: 1, Do.TOGGLE: 1}
_JUMPS: dict[Command, int] = {Do.UP: -1, Do.DOWN: 1}


class AnalysisScreen(BaseScreen[None]):
    """Shows a recorded game one move at a time, with what the coach makes of it.

    It opens before the move at index `at`, or with None at the costliest mistake.
    `private` is as for `Reviewer`.
    """

    BINDINGS = AIMING + bound(**{command.value: f"do({command.value!r})" for command in _TABLE_KEYS})
    BINDINGS += bound(next_mistake="jump(1)", last_mistake="jump(-1)", faster="step(10)", slower="step(-10)")
    BINDINGS += bound(hint="scores", log="overview", save_as="play_on")

    def __init__(
        self, account: Account, record: Record, private: list[int] | None = None, *, at: int | None = 0
    ) -> None:
        super().__init__(account)
        self.board = AnalysisBoard(account, record, private)
        self.board.go_to(at or 0)
        self.seeks_worst = at is None  # until the player goes somewhere themselves
        self.wants_overview = self.opened_on_overview = at is None
        self.canvas = Canvas(self.paint, "table")

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    @property
    def cramped(self) -> bool:
        """Whether the window is too small to list the mistakes with the table."""
        return lay_out_board(self.app.size.width, self.app.size.height - 1, overview=False).mistakes is None

    @property
    def in_overview(self) -> bool:
        """Whether the chart and the mistakes are shown in place of the table."""
        return self.wants_overview and self.cramped

    def paint(self, grid: Grid) -> None:
        """Paint the board, unless the window is too small to play in."""
        if fits(grid.width, grid.height + 1):
            layout = lay_out_board(grid.width, grid.height, overview=self.in_overview)
            paint_board(grid, self.board, layout)

    def controls(self) -> list[Control]:
        """Return the keys that do something in the position on show."""
        board = self.board
        play_on: list[Control] = [("play on", "save_as")] if board.can_play_on else []
        if board.trial:
            return [*board.scene().controls, *play_on, ("back", "back"), ("quit", "quit")]
        mistake: Control = ("mistake", "up", "down")
        if self.in_overview:
            return [("step", "left", "right"), mistake, ("show", "confirm"), ("close", "back")]
        scores: list[Control] = [("bot's score", "hint")] if board.step.score else []
        last = ("chart", "log") if self.cramped else ("help", "help")
        return [mistake, *scores, *play_on, ("by 10", "slower", "faster"), last, ("back", "back")]

    def on_mount(self) -> None:
        self.run_worker(self._analyse())

    async def _analyse(self) -> None:
        await self.board.analyse(self.canvas.repaint)
        if self.seeks_worst:
            self.board.go_to_worst_mistake()
        self.repaint()

    # Keys and the mouse

    def action_choose(self, point: int) -> None:
        """Go to a point that was clicked. In the overview, a second tap on it shows the table."""
        self.wants_overview = self.wants_overview and point != self.board.index
        self.go_to(point)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"play_on": self.board.can_play_on, "overview": self.cramped}.get(action, True)

    def do(self, command: Command) -> None:
        """Carry out one of the table's commands: in a trial as at the table, and otherwise on the board."""
        if self.board.trial:
            self._try(command)
        elif command in _STEPS:
            self.action_step(_STEPS[command])
        elif command in _JUMPS:
            self.action_jump(_JUMPS[command])
        elif self.in_overview:
            self.wants_overview = command is not Do.CONFIRM
        elif command in (Do.CONFIRM, Do.RELOAD) or isinstance(command, Aim | Pick | Switch):
            self._start_trial(command)
        self.repaint()

    def _start_trial(self, command: Command) -> None:
        if not self.board.can_try:
            self.show_flash("No hand here to try a move with.")
            return
        self.seeks_worst = False
        self.board.start_trial().on_change = self.repaint
        if command is Do.RELOAD or isinstance(command, Aim):
            self._try(command)

    def _try(self, command: Command) -> None:
        match self.board.trial and self.board.trial.do(command):
            case Question(yes=yes):  # nothing is at stake, so there is no need to ask
                self._try(yes)
            case Work(result):
                self.run_worker(result())

    def go_to(self, index: int) -> None:
        """Show the position before the move at this index."""
        self.seeks_worst = False
        self.board.go_to(index)
        self.repaint()

    def action_step(self, moves: int) -> None:
        self.go_to(self.board.index + moves)

    def action_jump(self, direction: int) -> None:
        """Go to the next mistake (1) or the previous one (-1), or say why there is none."""
        if self.board.go_to_mistake(direction):
            self.repaint()
        elif self.board.review is None:
            self.show_flash("The coach is still looking.")
        else:
            self.show_flash(f"No mistake {'after' if direction > 0 else 'before'} this move.")

    def action_scores(self) -> None:
        self.board.shows_scores = not self.board.shows_scores
        if not self.board.step.score:
            self.show_flash(f"Bots' scores are now {'shown' if self.board.shows_scores else 'hidden'}.")
        self.repaint()

    def action_overview(self) -> None:
        self.wants_overview, self.board.trial = not self.wants_overview, None
        self.repaint()

    def action_back(self) -> None:
        """End the trial, or go back to the overview that the board opened with, or else close it."""
        if self.board.trial:
            self.go_to(self.board.index)
        elif self.opened_on_overview and self.cramped and not self.wants_overview:
            self.action_overview()
        else:
            self.dismiss(None)

    def action_play_on(self) -> None:
        """Offer to start a new save from the position on show, and go to its table."""
        question = f"Play on from turn {self.board.step.view.board.turn + 1}, as a new save?"
        position = self.board.record.before(self.board.index)
        choose(self, question, {do_nothing: "Go back", lambda: self.account.start(position): "Play on"})
