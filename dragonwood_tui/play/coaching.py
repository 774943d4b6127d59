"""Asks the coach about a decision, and words its answer.

These are slow, so each takes and returns plain data, and can run in another thread or process.
"""

from ai.coach.advice import MISTAKE, advise, costly_mistake, judge
from ai.coach.plans import rationale_for
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.packing import Packed
from dragonwood_tui.words import hints

_GOOD_ENOUGH = MISTAKE * 2 / 3  # the cost below which a practice answer passes


def hint(packed: Packed) -> tuple[str, str]:
    """The move to make, in notation, and at most two sentences on why."""
    view = packing.unpack(packed)
    found = advise(view)
    return write_move(view.board, found.best.move), hints.describe_hint(view, found)


def second_thoughts(packed: Packed, move: str) -> str:
    """What is wrong with a legal move, or "" unless it is costly. It does not give the answer away."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    if (grade := costly_mistake(view, played)) is None:
        return ""
    return hints.describe_doubt(view, played, rationale_for(view, grade.better), grade.cost)


def verdict(packed: Packed, move: str) -> tuple[bool, str]:
    """Whether a legal answer to a practice position is good enough, and why."""
    view = packing.unpack(packed)
    played = read_move(view.board, move)
    grade = judge(view, played)
    passed = grade.cost < _GOOD_ENOUGH
    return passed, hints.describe_verdict(view, played, rationale_for(view, grade.better), good_enough=passed)
