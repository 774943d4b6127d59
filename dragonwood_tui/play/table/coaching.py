"""Asks the coach about a decision, and words its answer.

These are slow, so each takes and returns plain data, and can run in another thread or process.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ai.coach.advice import MISTAKE, TRIFLE, advise, costly_mistake, judge, tempting_move
from ai.coach.comparing import compare
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.packing import Packed
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.words import hints

_REMEMBERED = 6  # hints, whose wordings the next one avoids
_GOOD_ENOUGH = MISTAKE * 2 / 3  # the cost below which a practice answer passes


class Advice(NamedTuple):
    """The coach's move, in notation, and what it says."""

    move: str
    text: str
    wording: str  # a name for the way it was said, so that later hints can say things another way
    disagrees: bool = False  # whether it names a better move than the one that it was asked about


class Judgement(NamedTuple):
    """What the coach makes of an answer in practice."""

    passed: bool
    text: str
    best: str  # the coach's own move, in notation


def hint(packed: Packed, tempting: str = "", heard: Sequence[str] = ()) -> Advice:
    """The move to make, and why it is better than the legal move `tempting`, or than the table's best chance.

    `heard` has the `wording` of the latest hints, oldest first.
    """
    view = packing.unpack(packed)
    found = advise(view, read_move(view.board, tempting) if tempting else None)
    said = hints.describe_hint(view, found, heard)
    return Advice(write_move(view.board, found.move), said.text, said.name)


def opinion(packed: Packed, move: str, heard: Sequence[str] = ()) -> Advice:
    """What the coach thinks of a legal move. It is judged as the review would judge it."""
    view = packing.unpack(packed)
    selected = read_move(view.board, move)
    found = advise(view, selected)
    best = write_move(view.board, found.move)
    if found.move == selected or found.comparison is None:
        said = hints.describe_agreement(view, found, heard)
        return Advice(best, said.text, said.name)
    grade = judge(view, selected, found.move)
    mistake = grade.is_mistake
    if not mistake and (found.close or grade.regret < TRIFLE):
        return Advice(best, hints.NEAR_MISS.text, hints.NEAR_MISS.name)
    said = hints.describe_objection(
        view, found.comparison, heard, slight=not mistake and grade.regret < MISTAKE
    )
    return Advice(best, said.text, said.name, disagrees=True)


def second_thoughts(packed: Packed, move: str) -> str:
    """What is wrong with a legal move, or "" unless it is costly. It does not name the cards to play."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    if (grade := costly_mistake(view, played)) is None:
        return ""
    return hints.describe_doubt(view, compare(view, grade.better, played), grade.cost)


def judge_answer(packed: Packed, move: str) -> Judgement:
    """Whether a legal answer to a practice position is good enough, and why."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    grade = judge(view, played)
    best = write_move(view.board, grade.better)
    if grade.better == played:
        tempting = tempting_move(view, played)
        comparison = compare(view, played, tempting) if tempting else None
        return Judgement(passed=True, text=hints.describe_right_answer(view, played, comparison), best=best)
    passed = grade.cost < _GOOD_ENOUGH and not grade.is_mistake
    comparison = compare(view, grade.better, played)
    return Judgement(passed, hints.describe_other_answer(view, comparison, good_enough=passed), best)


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
        advice = await self.account.offload(opinion if judging else hint, packed, tempting, heard)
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
        return await self.account.offload(second_thoughts, packing.pack(view), move)


async def ask_judgement(account: Account, view: View, action: Action) -> Judgement:
    """Have the coach judge a move that is an answer, and is not to be played."""
    return await account.offload(judge_answer, packing.pack(view), write_move(view.board, action))
