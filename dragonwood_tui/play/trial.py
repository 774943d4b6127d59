"""Trying a move in a position of a recorded game, for the coach's verdict. Nothing is played or saved."""

from functools import partial
from pathlib import Path

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.play import coaching
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.bots import Bots
from dragonwood_tui.play.commands import Do, Handler, Reply, Work
from dragonwood_tui.play.controller import Controller
from dragonwood_tui.play.scene import Remark, Scene
from dragonwood_tui.play.table import Table
from saves.record import Record, Terms
from saves.store import SaveFile

_COMMANDS = (Do.RELOAD, Do.CONFIRM, Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE, Do.COUNT)


class _NoFile(SaveFile):
    """Stands for the save of a table at which no move is ever made."""

    def __init__(self) -> None:
        self.path = Path("trial")


class Trial(Controller):
    """Lets the player choose a move as at any table, and has the coach judge it, as often as they like."""

    def __init__(self, record: Record, move: int, account: Account) -> None:
        position = record.before(move)
        position.terms = Terms()  # so that a guided game gives no lesson
        super().__init__(Table(position, _NoFile(), Bots(0, account.offload), "instant"), account)

    @property
    def own_seats(self) -> list[int]:
        """The seat that is to move in this position."""
        return [self.table.game.actor]

    @property
    def hints_allowed(self) -> bool:
        """Never, since the coach speaks after each move anyway."""
        return False

    def handlers(self) -> dict[Do, Handler]:
        """Only the commands that choose a move."""
        return {command: handler for command, handler in super().handlers().items() if command in _COMMANDS}

    def commit(self, asked: int, action: Action) -> Reply:
        """Send the move to the coach for a verdict."""
        self.remark = Remark("The coach is thinking...", "muted")
        return Work(partial(self._judge, action, self.remark))

    async def _judge(self, action: Action, thinking: Remark) -> None:
        view = self.snapshot.view
        move = write_move(view.board, action)
        right, text, _ = await self.account.offload(coaching.verdict, packing.pack(view), move)
        if self.remark is thinking:  # the player has not moved on
            self.remark = Remark(self.voice(text), "good" if right else "bad")
            self.on_change()

    def adjust_scene(self, scene: Scene) -> None:
        """Say that this is only a trial."""
        scene.banner, scene.teaching = "Try a move", True
        if self.snapshot.selection and self.snapshot.selection.action is None:
            scene.prompt, scene.tone = "Aim at a card, or Reload. The coach will judge your move.", "gold"
