# Compiled by mypyc.
"""A user's Python class, in a process that is sent nothing but views. `child` is the other end."""

import json
import multiprocessing
import sys
import threading
from pathlib import Path
from typing import Any, Final

from ai.bot import Forfeit
from ai.users import messages
from ai.users.program import Late, Program
from ai.users.supervised import LOAD_SECONDS, UserBot, slow_to_load
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.packing import pack_rules
from dragonwood_tui.engine.view import View

_START: Final = "import sys; sys.path.insert(0, sys.argv.pop()); from ai.users.child import main; main()"


class ClassBot(UserBot):
    found: dict[str, Any]  # what `child.Keeper.load` said of the class

    def _launch(self) -> Program:
        return Program(
            [sys.executable, "-Pu", "-c", _START, str(Path(__file__).parents[2])], None, self.quiet
        )

    def _load(self, program: Program) -> None:
        code = self.code
        has_keyboard = threading.current_thread() is threading.main_thread()
        has_keyboard = has_keyboard and multiprocessing.parent_process() is None
        breakpoints = "ignore" if self.quiet else "debug" if has_keyboard else "forfeit"
        request = ("load", str(code.path), code.source, code.class_name, json.dumps(code.params), breakpoints)
        self.found = json.loads(self._ask(program, messages.framed(request), LOAD_SECONDS))

    def _begin(self, program: Program, view: View) -> None:
        try:
            self._ask(
                program, messages.framed(("begin", pack_rules(view.board.rules), view.seed)), LOAD_SECONDS
            )
        except Late:
            self.stop(politely=False)
            raise slow_to_load() from None

    def _decide(self, program: Program, view: View, news: tuple[Event, ...], limit: float) -> Action:
        return messages.action_in(self._ask(program, messages.showing("choose", view, news), limit), view)

    def _end(self, program: Program, view: View, news: tuple[Event, ...]) -> None:
        if self.found["has_hook"]:
            self._ask(program, messages.showing("end", view, news), self.time_limit)

    def _ask(self, program: Program, request: bytes, limit: float) -> bytes:
        try:
            while (reply := program.ask(request, limit)) == b"?":
                request = messages.framed(sys.stdin.readline())  # for the debugger, with the clock stopped
        except Forfeit:
            self.stop(politely=False)
            raise
        if reply[:1] == b"!":
            raise Forfeit(*[text.encode("utf-8", "replace").decode() for text in json.loads(reply[1:])])
        return reply
