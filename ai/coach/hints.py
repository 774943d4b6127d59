"""Names that the screens still import."""

from ai.coach.advice import advise
from ai.factory import heuristic
from ai.players.heuristic import HeuristicBot
from ai.specs import built_in
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent


def adviser(view: View) -> HeuristicBot:
    return heuristic(built_in()["tuned"], len(view.players))


def hint(packed: packing.Packed) -> tuple[str, str]:
    view = packing.unpack(packed)
    best = advise(view).best.action
    return write_move(view.board, best), f"{name_move(view, best)}."


def name_move(view: View, action: Action, secret: bool = False) -> str:
    """A move in words. With `secret`, no card of the hand is named."""
    if isinstance(action, Capture):
        return f"attack {action.target}" if secret else f"{action} at {percent(view.chance(action))}"
    if isinstance(action, Give):
        return f"{'Pass' if view.decision == 'pass' else 'Discard'} {'a card' if secret else action.card}"
    return "Reload"
