# Compiled by mypyc.
"""A user's program in any language, which reads and writes one JSON object a line."""

import json
import math
import os
import shutil
from pathlib import Path
from typing import Final

import msgspec

from ai.bot import Forfeit
from ai.users import protocol
from ai.users.program import OutOfTime, Program
from ai.users.supervised import LOAD_SECONDS, UserBot
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import quoted

FIRST_REPLY_SECONDS: Final = 5.0
_BLANK_LINE_SECONDS: Final = 0.001  # charged for each, so that a flood of them runs out of time


class CommandBot(UserBot):
    """A user's program, which speaks the protocol of docs/protocol.md.

    A program need not say when it has loaded. So its clock starts only once it has read its first line,
    and its first reply may take a little longer.
    """

    _allowance: float = 0.0  # extra seconds for its first reply
    _hung: bool = False  # it missed a first reply even with the allowance, so a restart gets none

    def _launch(self) -> Program:
        name, *arguments = self.code.command
        beside = str(Path(self.code.folder, os.path.expanduser(name)))  # noqa: PTH111
        found = (
            shutil.which(beside) if Path(name).name != name else shutil.which(name) or shutil.which(beside)
        )
        return Program(
            [str(Path(found).absolute()) if found else name, *arguments], self.code.folder, quiet=self.quiet
        )

    def _load(self, program: Program) -> None:
        limits = [None if limit == math.inf else limit for limit in (self.time_limit, self.game_time_limit)]
        _send(program, protocol.hello(self.code.params, *limits))
        program.wait_until_read(LOAD_SECONDS)
        self._allowance = LOAD_SECONDS if program.pipes.all_read() is None else FIRST_REPLY_SECONDS

    def _begin(self, program: Program, view: View) -> None:
        self._history: list[msgspec.Raw] = []
        _send(program, protocol.start(view))

    def _extend_history(self, new_events: tuple[Event, ...]) -> list[msgspec.Raw]:
        self._history += [msgspec.Raw(msgspec.json.encode(protocol.event(each))) for each in new_events]
        return self._history

    def _decide(self, program: Program, view: View, new_events: tuple[Event, ...], limit: float) -> Action:
        _send(program, protocol.decide(view, self._extend_history(new_events)))
        allowance, self._allowance = self._allowance, 0.0
        try:
            action = _parse_reply(_read_reply(program, limit + (0.0 if self._hung else allowance)), view)
        except OutOfTime:
            self._hung = self._hung or allowance > 0
            raise
        except Forfeit:
            self.stop(gracefully=False)  # its next line might not answer our next question
            raise
        if allowance:
            self._hung, program.spent = False, max(0.0, program.spent - allowance)
        return action

    def _end(self, program: Program, view: View, new_events: tuple[Event, ...]) -> None:
        _send(program, protocol.end(view, self._extend_history(new_events)))


def _send(program: Program, message: protocol.Json) -> None:
    program.send(msgspec.json.encode(message) + b"\n")


def _read_reply(program: Program, limit: float) -> str:
    """Return the program's next line that is not blank."""
    spent, line = 0.0, ""
    while not line:
        if spent > limit:
            raise OutOfTime
        line = program.ask(b"", limit - spent).decode("utf-8-sig", "replace").strip()
        spent += program.spent
        if not line:
            spent += _BLANK_LINE_SECONDS
        program.spent = spent
    return line


def _parse_reply(line: str, view: View) -> Action:
    """Return the action that a reply names, or raise `Forfeit`."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        raise Forfeit(f"sent a reply that is not JSON: {quoted(line)}") from None
    move = reply.get("action") if isinstance(reply, dict) else None
    if not isinstance(move, str):
        raise Forfeit(f'sent JSON that is not like {{"action": "reload"}}: {quoted(line)}')
    try:
        return read_move(view.board, move)
    except IllegalAction as error:
        raise Forfeit(f"played illegally ({quoted(move)}): {error}") from None
