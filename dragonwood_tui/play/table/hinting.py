"""One player's conversation with the coach: what each press of the hint key asks, and what has been said."""

from typing import NamedTuple

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.play import coaching
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.selection import Selection

_REMEMBERED = 6  # hints, whose wordings the next one avoids


class Said(NamedTuple):
    """What the coach said about a decision."""

    text: str
    selects: Action | None  # the coach's move, or None if the player's own selection stays


class _Asked(NamedTuple):
    selection: Selection
    left_selected: Action | None
    tempting: str


class Hinting:
    """Asks the coach about the move that the player has selected, or else for its own move.

    Asking again about the same selection gets the coach's own move.
    """

    def __init__(self, account: Account) -> None:
        self.account = account
        self._heard: dict[int, str] = {}  # the wording of each hint, by the decision's step, oldest first
        self._last: _Asked | None = None

    async def ask(self, selection: Selection, hint_key: str) -> Said:
        """What the coach says about a selection. If that changes while it thinks, it is asked again."""
        view, selected, last = selection.view, selection.action, self._last
        step, packed = view.board.step, packing.pack(view)
        heard = [wording for when, wording in self._heard.items() if when != step][-_REMEMBERED:]
        move = write_move(view.board, selected) if selected and selected in view.actions() else ""
        again = last is not None and last.selection is selection and last.left_selected == selected
        # A discard that the player has not picked is only the table's suggestion.
        judging = bool(move) and not again and (selection.by_hand or not selection.giving)
        tempting = last.tempting if last and again else move
        advice = await self.account.offload(
            coaching.opinion if judging else coaching.hint, packed, tempting, heard
        )
        if selection.action != selected:
            return await self.ask(selection, hint_key)
        best = read_move(view.board, advice.move)
        self._heard[step] = advice.wording
        self._last = _Asked(selection, selected if judging else best, tempting)
        more = f" {hint_key} again selects the better move." if judging and advice.disagrees else ""
        return Said(f"Hint: {advice.text}{more}", None if judging else best)

    async def doubt(self, view: View, action: Action) -> str:
        """What the tutor has against a move that is about to be played, or "" unless it is costly."""
        move = write_move(view.board, action)
        return await self.account.offload(coaching.second_thoughts, packing.pack(view), move)
