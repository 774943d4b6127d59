"""What practice and a trial share: the player chooses a move, and the coach judges it."""

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.play import coaching
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Remark


class JudgingController(Controller):
    """A controller for one position, whose `commit` asks for a verdict in place of playing the move."""

    @property
    def own_seats(self) -> list[int]:
        """The seat that is to move in this position."""
        return [self.table.game.actor]

    @property
    def hints_allowed(self) -> bool:
        """Never, since a hint would give the answer away."""
        return False

    async def ask_verdict(self, action: Action) -> tuple[coaching.Verdict, Remark]:
        """Return the coach's verdict on a move, and the remark that shows it."""
        view = self.snapshot.view
        move = write_move(view.board, action)
        verdict = await self.account.offload(coaching.verdict, packing.pack(view), move)
        return verdict, Remark(self.voice(verdict.text), "good" if verdict.passed else "bad")
