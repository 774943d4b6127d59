# Compiled by mypyc.
"""A user's Python class, in a process that is sent nothing but views. `child` is the other end."""

import json
import sys
from pathlib import Path
from typing import Any, Final

from ai.bot import Forfeit
from ai.external import messages
from ai.external.program import OutOfTime, Program
from ai.external.supervised import LOAD_SECONDS, UserBot, load_timeout
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.packing import pack_rules
from dragonwood_tui.engine.view import View

_START: Final = "import sys; sys.path.insert(0, sys.argv.pop()); from ai.external.child import main; main()"


class ClassBot(UserBot):
    """A user's Python class, which runs in a child process."""

    class_info: dict[str, Any]  # what `child.BotHost.load` said of the class

    def _launch(self) -> Program:
        command = [sys.executable, "-Pu", "-c", _START, str(Path(__file__).parents[2])]
        has_folder = Path(self.code.folder).is_dir()  # a cluster's worker may be sent only the source
        return Program(command, self.code.folder if has_folder else None, self.prints)

    def _load(self, program: Program) -> None:
        code = self.code
        breakpoints = "ignore" if self.quiet else "debug" if self.debug else "forfeit"
        request = ("load", str(code.path), code.source, code.class_name, json.dumps(code.params), breakpoints)
        self.class_info = json.loads(self._ask(program, messages.encode_request(request), LOAD_SECONDS))

    def _begin(self, program: Program, view: View) -> None:
        try:
            self._ask(
                program,
                messages.encode_request(("begin", pack_rules(view.board.rules), view.seed)),
                LOAD_SECONDS,
            )
        except OutOfTime:
            self.stop(gracefully=False)
            raise load_timeout() from None

    def _decide(self, program: Program, view: View, new_events: tuple[Event, ...], limit: float) -> Action:
        return messages.decode_action(
            self._ask(program, messages.encode_view("choose", view, new_events), limit), view
        )

    def _end(self, program: Program, view: View, new_events: tuple[Event, ...]) -> None:
        if self.class_info["has_hook"]:
            self._ask(program, messages.encode_view("end", view, new_events), self.time_limit)

    def _ask(self, program: Program, request: bytes, limit: float) -> bytes:
        """Send a request and return the reply, relaying typed lines to a debugger meanwhile."""
        try:
            while (reply := program.ask(request, limit)) == b"?":
                self.prints.prompt()
                request = messages.encode_request(sys.stdin.readline())  # the clock is stopped meanwhile
        except Forfeit:
            self.stop(gracefully=False)
            raise
        if reply[:1] == b"!":
            raise Forfeit(*[text.encode("utf-8", "replace").decode() for text in json.loads(reply[1:])])
        return reply
