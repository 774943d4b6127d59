# Compiled by mypyc.
"""What passes between a `ClassBot` and its `child` process for each move.

A request is a marshalled tuple, after its length. A reply is one line: the answer, or "!" and a fault,
or "?" to ask for a line that the user types into the debugger.
"""

import inspect
import marshal
import os
from typing import Any, Final

from ai.bot import Forfeit
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give, Reload
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.cards import Card, ForestCard
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.view import View

_CHUNK: Final = 1 << 12
_MARSHAL_VERSION: Final = 2  # the last that spends no time looking for repeated objects
_CAPTURE: Final = "Return one of view.captures()"
_FOR_CLASSES: Final[dict[Any, str]] = {Reload: "Write Reload()", Give: "Write Give(card)", Capture: _CAPTURE}


def encode_request(request: Any) -> bytes:
    """Marshal a request, and put its length in front."""
    data = marshal.dumps(request, _MARSHAL_VERSION)
    return len(data).to_bytes(4, "big") + data


def encode_view(purpose: str, view: View, new_events: tuple[Event, ...]) -> bytes:
    """Encode a "choose" or "end" request, with the view and the events since the last one."""
    return encode_request(
        (purpose, packing.pack_position(view), [packing.pack_event(event) for event in new_events])
    )


class BotInGame:
    """A user's bot during one game, in the child process, with the events that it has been sent."""

    def __init__(self, rules: Rules, bot: Any) -> None:
        self.bot = bot
        self.rules = rules
        self.events: tuple[Event, ...] = ()

    def view(self, position: packing.Packed, new_events: list[packing.Packed]) -> View:
        """Rebuild the view that the parent packed."""
        view = packing.unpack_position(self.rules, position)
        self.events = self.events + tuple(
            [packing.unpack_event(self.rules.deck, each) for each in new_events]
        )
        view.events = self.events
        return view

    def choose(self, position: packing.Packed, new_events: list[packing.Packed]) -> str:
        """Ask the bot for its action, and encode that as a reply."""
        return _encode_action(self.bot.choose(self.view(position, new_events)))


class Channel:
    """The bot's end of the pipes."""

    def __init__(self, requests: int, replies: int) -> None:
        self.requests = requests
        self.replies = replies

    def receive(self) -> Any:
        """Read one request, or return None once the parent has closed the pipe.

        This never reads too far, since the parent sends nothing more until it is answered.
        """
        data = os.read(self.requests, _CHUNK)
        while len(data) < 4 or len(data) < 4 + (data[0] << 24 | data[1] << 16 | data[2] << 8 | data[3]):
            more = os.read(self.requests, _CHUNK)
            if not more:
                return None
            data += more
        return marshal.loads(data[4:])

    def send(self, reply: str) -> None:
        """Write one line of reply."""
        data = (reply + "\n").encode()
        while data:
            data = data[os.write(self.replies, data) :]

    def answer_moves(self, playing: BotInGame | None) -> Any:
        """Answer "choose" requests, and return the first request of any other kind."""
        while True:
            request = self.receive()
            if request is None or request[0] != "choose" or playing is None:
                return request
            self.send(playing.choose(request[1], request[2]))


def _encode_action(action: object) -> str:
    if not isinstance(action, (Capture, Reload, Give)):
        raise Forfeit(_not_an_action(action))
    return " ".join([str(number) for number in packing.pack_action(action)])


def _not_an_action(returned: object) -> str:
    """Word the fault of a bot that returned this, and name the likely mistake."""
    if isinstance(returned, type):
        what, advice = f"the class {returned.__name__}", _FOR_CLASSES.get(returned, "")
    elif inspect.isroutine(returned):
        what, advice = f"the function {getattr(returned, '__name__', '')}", "Call it, with brackets"
    else:
        what, advice = type(returned).__name__, _advice_for(returned)
    return f"returned {what}, which is not an action" + (f". {advice}" if advice else "")


def _advice_for(returned: object) -> str:
    if returned is None:
        return "Make every path through choose end in a return"
    if isinstance(returned, Card):
        return "Write Give(card)"
    if isinstance(returned, ForestCard):
        return _CAPTURE
    if inspect.iscoroutine(returned) or inspect.isgenerator(returned):
        return "Write choose without async or yield"
    return "Return one of view.actions()"


def decode_action(reply: bytes, view: View) -> Action:
    """Return the action that a reply to "choose" encodes."""
    return packing.unpack_action(
        view.board.rules.deck, [int(word) for word in reply.split()] if reply else []
    )
