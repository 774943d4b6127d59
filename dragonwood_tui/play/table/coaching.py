"""Asks the coach about a decision, and words its answer: for hints, the tutor and practice.

The coach is slow, so the functions that ask it take and return plain data, and can run in another process.
"""

from functools import partial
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

_GOOD_ENOUGH = MISTAKE * 2 / 3  # the cost below which a practice answer passes


class Advice(NamedTuple):
    """The coach's move, in notation, and what it says."""

    move: str
    text: str
    opinion: str = ""  # of the player's own move, if that was asked for
    disagrees: bool = False  # whether the opinion names a better move


class Judgement(NamedTuple):
    """What the coach makes of an answer in practice."""

    passed: bool
    text: str
    best: str  # the coach's own move, in notation


def hint(packed: Packed, tempting: str = "") -> Advice:
    """The move to make, and why it is better than the legal move `tempting`, or else than what looks best."""
    view = packing.unpack(packed)
    found = advise(view, read_move(view.board, tempting) if tempting else None)
    return Advice(write_move(view.board, found.move), hints.describe_hint(view, found))


def opinion(packed: Packed, move: str) -> Advice:
    """The same hint, and what the coach thinks of a legal move. It is judged as the review would judge it."""
    view = packing.unpack(packed)
    selected = read_move(view.board, move)
    found = advise(view, selected)
    best, text = write_move(view.board, found.move), hints.describe_hint(view, found)
    if found.move == selected or found.comparison is None:
        return Advice(best, text, hints.describe_hint(view, found, selected=True))
    grade = judge(view, selected, found.move)
    if not grade.is_mistake and (found.close or grade.regret < TRIFLE):
        return Advice(best, text, hints.describe_near_miss(view, found, found.comparison))
    slight = not grade.is_mistake and grade.regret < MISTAKE
    objection = hints.describe_objection(view, found, found.comparison, slight=slight)
    return Advice(best, text, objection, disagrees=True)


def second_thoughts(packed: Packed, move: str, *, with_cost: bool = True) -> str:
    """What is wrong with a legal move, or "" unless it is costly. It does not name the cards to play."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    if (grade := costly_mistake(view, played)) is None:
        return ""
    return hints.describe_doubt(view, compare(view, grade.better, played), grade.cost if with_cost else None)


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


async def ask_judgement(account: Account, view: View, action: Action) -> Judgement:
    """Have the coach judge a move that is an answer, and is not to be played."""
    return await account.offload(judge_answer, packing.pack(view), write_move(view.board, action))


class Said(NamedTuple):
    """What the coach said about a decision."""

    text: str
    selects: Action | None  # the coach's move, or None if the player's own selection stays


class _Answered(NamedTuple):
    selection: Selection
    left_selected: Action | None
    advice: Advice


class Hinting:
    """One player's conversation with the coach.

    The hint key asks about the move that they have selected, or else for the coach's own. Asking again about
    the same selection gets the coach's own move, which it has already found.
    """

    def __init__(self, account: Account) -> None:
        self.account = account
        self._last: _Answered | None = None

    async def ask(self, selection: Selection, hint_key: str) -> Said:
        """What the coach says about a selection. If that changes while it thinks, it is asked again."""
        view, selected, last = selection.view, selection.action, self._last
        if last and last.selection is selection and last.left_selected == selected:
            advice, judging = last.advice, False
        else:
            move = write_move(view.board, selected) if selected and selected in view.actions() else ""
            # A discard that the player has not picked is only the table's suggestion.
            judging = bool(move) and (selection.by_hand or not selection.giving)
            advice = await self.account.offload(opinion if judging else hint, packing.pack(view), move)
            if selection.action != selected:
                return await self.ask(selection, hint_key)
        best = read_move(view.board, advice.move)
        self._last = _Answered(selection, selected if judging else best, advice)
        if not judging:
            return Said(f"Hint: {advice.text}", best)
        more = f" Press {hint_key} again to switch." if advice.disagrees else ""
        return Said(f"Hint: {advice.opinion}{more}", None)

    async def doubt(self, view: View, action: Action) -> str:
        """What the tutor has against a move that is about to be played, or "" unless it is costly."""
        ask = partial(second_thoughts, with_cost=self.account.ui.percentages)
        return await self.account.offload(ask, packing.pack(view), write_move(view.board, action))
