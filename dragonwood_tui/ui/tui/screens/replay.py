"""The replay: a recorded game, shown on the table move by move."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Do, Sit
from dragonwood_tui.play.replay import Replay
from dragonwood_tui.play.scene import Control
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.messages import Replied
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import confirm, reporting
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.table import paint_table
from saves.record import Record


def play_on_from(screen: BaseScreen[None], record: Record, move: int) -> None:
    """Start a new save from the position before a move, and go to its table."""
    with reporting(screen.app, screen.account):
        screen.ask_app(Replied(Sit(screen.account.start(record.before(move)))))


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
        confirm(self.app, self.account, question, "Play on", partial(play_on_from, self, record, move))
