"""Actions as short lines of text: "reload", "give R3", "strike 2 R3 G4 +bolt". Saves hold these."""

import re

from dragonwood_tui.engine.actions import BOOST_NAMES, RELOAD, Action, Capture, Give, capture
from dragonwood_tui.engine.board import Board
from dragonwood_tui.engine.cards import ATTACKS, card
from dragonwood_tui.engine.errors import CardNotAvailable, IllegalAction

_CARD = r"\b[ROGBP](1[0-2]|[1-9])\b"
_QUOTED = 40  # the most characters of a bad move that an error repeats


def written(text: str) -> str:
    """Respell the cards in a text as people say them: "R3 O10" becomes "red 3, orange 10"."""
    with_commas = re.sub(rf"(?<=\d) (?={_CARD})", ", ", text)
    return re.sub(_CARD, lambda found: f"{card(found[0]).colour} {found[1]}", with_commas)


def write_move(board: Board, action: Action) -> str:
    """Write an action as text, given the board before it is played. A target is its slot, from 1."""
    if isinstance(action, Give):
        return f"give {action.card}"
    if isinstance(action, Capture):
        if action.target not in board.landscape:
            raise CardNotAvailable(f"{action.target} is not in the Landscape.")
        parts = [*map(str, action.cards), *(f"+{name}" for name in action.using)]
        return " ".join([action.attack, str(board.slot_of(action.target) + 1), *parts])
    return "reload"


def read_move(board: Board, text: str) -> Action:
    """Parse a move for this board. Raises `IllegalAction` if the text is not a move.

    Whether the player may make the move is checked only when it is played.
    """
    match text.lower().replace(",", " ").split():
        case ["reload"]:
            return RELOAD
        case ["give", name]:
            return Give(card(name))
        case [attack, place, *parts] if attack in ATTACKS:
            target = next((c for c in board.landscape if str(board.slot_of(c) + 1) == place), None)
            if target is None:
                raise CardNotAvailable(f"The Landscape has no card {place!r}.")
            using = [word.lstrip("+") for word in parts if word.startswith("+") or word in BOOST_NAMES]
            return capture(
                target, attack, [card(word) for word in parts if word.lstrip("+") not in using], using
            )
    raise IllegalAction(f"{text[:_QUOTED]!r} is not a move.")
