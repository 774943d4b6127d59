# Compiled by mypyc.
"""What passes between `class_bot` and `child` for each move.

A request is a marshalled tuple, after its length. A reply is one line: the answer, or "!" and a fault,
or "?" to ask for a line that the user types into the debugger.
"""

import marshal
from typing import Any, Final

from ai.bot import Forfeit
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give, Reload
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.view import View

_PLAIN: Final = 2  # the last version of marshal that does not look for repeats


def framed(request: Any) -> bytes:
    data = marshal.dumps(request, _PLAIN)
    return len(data).to_bytes(4, "big") + data


def showing(purpose: str, view: View, news: tuple[Event, ...]) -> bytes:
    return framed((purpose, packing.pack_position(view), [packing.pack_event(event) for event in news]))


class Viewer:
    """Makes the views of one game again, in the bot's process."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.events: tuple[Event, ...] = ()

    def view(self, position: packing.Packed, news: list[packing.Packed]) -> View:
        view = packing.unpack_position(self.rules, position)
        self.events = self.events + tuple([packing.unpack_event(self.rules.deck, each) for each in news])
        view.events = self.events
        return view


def answer(action: object) -> str:
    if not isinstance(action, (Capture, Reload, Give)):
        raise Forfeit(f"returned {type(action).__name__}, which is not an action")
    return " ".join([str(number) for number in packing.pack_action(action)])


def action_in(reply: bytes, view: View) -> Action:
    return packing.unpack_action(
        view.board.rules.deck, [int(word) for word in reply.split()] if reply else []
    )
