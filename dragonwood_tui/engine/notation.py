"""Actions as short lines of text: "reload", "give R3", "strike 2 R3 G4 +bolt". Saves hold these."""

from dragonwood_tui.engine.actions import BOOST_NAMES, RELOAD, Action, Capture, Give, capture
from dragonwood_tui.engine.board import Board
from dragonwood_tui.engine.cards import ATTACKS, card
from dragonwood_tui.engine.errors import CardNotAvailable, IllegalAction


def write_move(board: Board, action: Action) -> str:
    """An action, for the board that it is about to be played on. A target is its place, from 1."""
    if isinstance(action, Give):
        return f"give {action.card}"
    if isinstance(action, Capture):
        if action.target not in board.landscape:
            raise CardNotAvailable(f"{action.target} is not in the Landscape.")
        means = [*map(str, action.cards), *(f"+{name}" for name in action.using)]
        return " ".join([action.attack, str(board.slot_of(action.target) + 1), *means])
    return "reload"


def read_move(board: Board, text: str) -> Action:
    match text.lower().replace(",", " ").split():
        case ["reload"]:
            return RELOAD
        case ["give", name]:
            return Give(card(name))
        case [attack, place, *means] if attack in ATTACKS:
            target = next((c for c in board.landscape if str(board.slot_of(c) + 1) == place), None)
            if target is None:
                raise CardNotAvailable(f"The Landscape has no card {place!r}.")
            using = [word.lstrip("+") for word in means if word.startswith("+") or word in BOOST_NAMES]
            return capture(
                target, attack, [card(word) for word in means if word.lstrip("+") not in using], using
            )
    raise IllegalAction(f"{text[:40]!r} is not a move.")
