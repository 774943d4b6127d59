"""Trying a move in a position of a recorded game, for the coach's verdict. Nothing is played or saved."""

from functools import partial
from pathlib import Path

from dragonwood_tui.engine.actions import Action
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.bots import Bots
from dragonwood_tui.play.commands import Do, Handler, Reply, Work
from dragonwood_tui.play.judging import JudgingController
from dragonwood_tui.play.scene import Remark, Scene
from dragonwood_tui.play.table import Table
from dragonwood_tui.words.prompts import THINKING
from saves.record import Record, Terms
from saves.store import SaveFile

_COMMANDS = (Do.RELOAD, Do.CONFIRM, Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE, Do.COUNT)


class _NoFile(SaveFile):
    """Stands for the save of a table at which no move is ever made."""

    def __init__(self) -> None:
        self.path = Path("trial")


class Trial(JudgingController):
    """Lets the player choose a move as at any table, and has the coach judge it, as often as they like."""

    def __init__(self, record: Record, move: int, account: Account) -> None:
        position = record.before(move)
        position.terms = Terms()  # so that a guided game gives no lesson
        super().__init__(Table(position, _NoFile(), Bots(0, account.offload), "instant"), account)

    def handlers(self) -> dict[Do, Handler]:
        """Only the commands that choose a move."""
        return {command: handler for command, handler in super().handlers().items() if command in _COMMANDS}

    def commit(self, asked: int, action: Action) -> Reply:
        """Send the move to the coach for a verdict."""
        self.remark = Remark(THINKING, "muted")
        return Work(partial(self._judge, action, self.remark))

    async def _judge(self, action: Action, thinking: Remark) -> None:
        _, remark = await self.ask_verdict(action)
        if self.remark is thinking:  # the player has not moved on
            self.remark = remark
            self.on_change()

    def adjust_scene(self, scene: Scene) -> None:
        """Say that this is only a trial."""
        scene.banner, scene.teaching = "Try a move", True
        if self.snapshot.selection and self.snapshot.selection.action is None:
            scene.prompt, scene.tone = "Aim at a card, or Reload. The coach will judge your move.", "gold"
