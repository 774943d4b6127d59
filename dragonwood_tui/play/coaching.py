"""Asks the coach about a decision, and words its answer.

These are slow, so each takes and returns plain data, and can run in another thread or process.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ai.coach.advice import MISTAKE, TRIFLE, advise, costly_mistake, judge, tempting_move
from ai.coach.comparing import compare
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.packing import Packed
from dragonwood_tui.words import hints

_GOOD_ENOUGH = MISTAKE * 2 / 3  # the cost below which a practice answer passes


class Advice(NamedTuple):
    """The coach's move, in notation, and what it says."""

    move: str
    text: str
    wording: str  # a name for the way it was said, so that later hints can say things another way
    disagrees: bool = False  # whether it names a better move than the one that it was asked about


class Verdict(NamedTuple):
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


def verdict(packed: Packed, move: str) -> Verdict:
    """Whether a legal answer to a practice position is good enough, and why."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    grade = judge(view, played)
    best = write_move(view.board, grade.better)
    if grade.better == played:
        tempting = tempting_move(view, played)
        comparison = compare(view, played, tempting) if tempting else None
        return Verdict(passed=True, text=hints.describe_right_answer(view, played, comparison), best=best)
    passed = grade.cost < _GOOD_ENOUGH and not grade.is_mistake
    comparison = compare(view, grade.better, played)
    return Verdict(passed, hints.describe_other_answer(view, comparison, good_enough=passed), best)
