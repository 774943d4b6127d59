"""Finds why one move is better than another. Hints, the tutor, practice and the review all ask here."""

from ai.coach.facts import Comparison
from ai.coach.plans import rationale_for
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.view import View


def compare(view: View, better: Action, worse: Action) -> Comparison:
    """The reasons to prefer one legal move to another. `words.reasons.why_better` puts them into words."""
    return Comparison(better, worse, rationale_for(view, better))
