"""The captions of a replay: what each move was, and why a bot made it."""

from collections.abc import Mapping, Sequence

from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import listed, percent
from dragonwood_tui.words.cards import give_up

AT_RANDOM = "It picked this at random."
BY_THE_NETWORK = "It plays by the network."


def name_move(view: View, action: Action, *, secret: bool = False) -> str:
    """A move in words. With `secret`, no card of the hand is named."""
    if isinstance(action, Capture):
        return f"attack {action.target}" if secret else f"{action} at {percent(view.chance(action))}"
    if isinstance(action, Give):
        return give_up(view, action.card, secret=secret)
    return "Reload"


def credit_rule(number: int, kind: str, sentence: str, others: Sequence[int]) -> str:
    """Which of a bot's rules decided a move and what it says, and then any `others` that mattered."""
    changes = {"never": "ruled out another move", "keep": "kept another card", "prefer": "tipped the balance"}
    did = changes.get(kind, "decided")
    text = f"Rule {number} {did}: {sentence}"
    if others:
        text += f" {'Rules' if others[1:] else 'Rule'} {listed(map(str, others))} mattered too."
    return text


def last_caption(*, over: bool) -> str:
    """The caption after the last move."""
    return "The game is over." if over else "The game has got this far. Hands stay hidden until it ends."


def describe_network_choice(
    view: View, chance: float, other: tuple[Action, float] | None, *, overruled: bool = False
) -> str:
    """The network's winning chance for a move, beside that of the best other move."""
    text = f"The network gave it a {chance:.1%} chance to win"
    if other is None:
        return f"{text}."
    text += f", and {other[1]:.1%} with {name_move(view, other[0])}."
    return f"{text} Search overruled it." if overruled else text


def describe_public_terms(terms: Mapping[str, float]) -> str:
    """The part of a bot's score for a move that gives no hidden card away."""
    return f"Public terms of its score: {_terms(terms)}."


def describe_score(
    score: float, terms: Mapping[str, float], other: tuple[Action, float] | None, *, was_best: bool
) -> str:
    """A bot's score for a move, term by term, beside that of the best other move."""
    text = f"Score {score:.2f} = {_terms(terms)}."
    if other is None:
        return text
    return f"{text} {'Next:' if was_best else 'It passed over'} {other[0]} ({other[1]:.2f})."


def _terms(terms: Mapping[str, float]) -> str:
    shown = [f"{name} {value:+.2f}" for name, value in terms.items() if abs(value) >= 0.005]
    return ", ".join(shown) or "nothing"
