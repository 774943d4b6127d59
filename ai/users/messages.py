# Compiled by mypyc.
"""What passes between `class_bot` and `child` for each move.

A request is a marshalled tuple, after its length. A reply is one line: the answer, or "!" and a fault,
or "?" to ask for a line that the user types into the debugger.
"""

import marshal
import os
from typing import Any, Final

from ai.bot import Forfeit
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give, Reload
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.view import View

_CHUNK: Final = 1 << 12
_PLAIN: Final = 2  # the last version of marshal that does not look for repeats


def framed(request: Any) -> bytes:
    data = marshal.dumps(request, _PLAIN)
    return len(data).to_bytes(4, "big") + data


def showing(purpose: str, view: View, news: tuple[Event, ...]) -> bytes:
    return framed((purpose, packing.pack_position(view), [packing.pack_event(event) for event in news]))


class Seated:
    """A bot in one game, in its own process, where its views are made again."""

    def __init__(self, rules: Rules, bot: Any) -> None:
        self.bot = bot
        self.rules = rules
        self.events: tuple[Event, ...] = ()

    def view(self, position: packing.Packed, news: list[packing.Packed]) -> View:
        view = packing.unpack_position(self.rules, position)
        self.events = self.events + tuple([packing.unpack_event(self.rules.deck, each) for each in news])
        view.events = self.events
        return view

    def choose(self, position: packing.Packed, news: list[packing.Packed]) -> str:
        return _answer(self.bot.choose(self.view(position, news)))


class Channel:
    """The bot's end of the pipes."""

    def __init__(self, requests: int, replies: int) -> None:
        self.requests = requests
        self.replies = replies

    def receive(self) -> Any:
        """None once the other end has closed. Nothing more is sent until a request is answered."""
        data = os.read(self.requests, _CHUNK)
        while len(data) < 4 or len(data) < 4 + (data[0] << 24 | data[1] << 16 | data[2] << 8 | data[3]):
            more = os.read(self.requests, _CHUNK)
            if not more:
                return None
            data += more
        return marshal.loads(data[4:])

    def send(self, reply: str) -> None:
        data = (reply + "\n").encode()
        while data:
            data = data[os.write(self.replies, data) :]

    def answer_moves(self, seated: Seated | None) -> Any:
        """Returns the first request that is for something else."""
        while True:
            request = self.receive()
            if request is None or request[0] != "choose" or seated is None:
                return request
            self.send(seated.choose(request[1], request[2]))


def _answer(action: object) -> str:
    if not isinstance(action, (Capture, Reload, Give)):
        raise Forfeit(f"returned {type(action).__name__}, which is not an action")
    return " ".join([str(number) for number in packing.pack_action(action)])


def action_in(reply: bytes, view: View) -> Action:
    return packing.unpack_action(
        view.board.rules.deck, [int(word) for word in reply.split()] if reply else []
    )
