"""What the coach says during a game: a hint, the tutor's doubt, and the verdict on a practice answer."""

from ai.coach.facts import Hint, Rationale
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent
from dragonwood_tui.words.cards import the
from dragonwood_tui.words.reasons import as_subject, case_against, case_for

HOPELESS = 0.02
CERTAIN = 0.99


def describe_hint(view: View, hint: Hint) -> str:
    """The move to make and why, in at most two sentences."""
    return f"{case_for(view, hint.best)} {_second_sentence(view, hint)}".strip()


def _second_sentence(view: View, hint: Hint) -> str:
    if hint.chance < HOPELESS:
        return "The game is all but lost." if hint.chance else "The game is lost, whatever you do."
    if hint.runner_up_chance is not None and min(hint.chance, hint.runner_up_chance) > CERTAIN:
        return "It hardly matters: you have all but won."
    if hint.equal:
        other_way = as_subject(view, hint.equal)
        return f"It hardly matters: {other_way[0].lower()}{other_way[1:]} is as good."
    return case_against(view, hint.tempting, hint.best) if hint.tempting else ""


def objection(view: View, played: Action, better: Rationale) -> str:
    """A sentence against a move, which can be read without knowing the better one."""
    if isinstance(better.move, Capture) and not isinstance(played, Capture):
        return f"Reloading passes up {percent(view.chance(better.move))} on {the(better.move.target)}."
    return case_against(view, played, better)


def describe_doubt(view: View, played: Action, better: Rationale, cost: float) -> str:
    """What the tutor says of a costly move. `cost` is in winning chance."""
    return f"{objection(view, played, better)} It costs about {percent(cost)} of a win."


def describe_verdict(view: View, played: Action, best: Rationale, *, good_enough: bool) -> str:
    """What the coach says of an answer to a practice position."""
    if played == best.move:
        return f"Right. {case_for(view, best)}"
    if good_enough:
        return f"Good enough. The coach's pick: {case_for(view, best)}"
    return f"Better: {case_for(view, best)} {case_against(view, played, best)}"
