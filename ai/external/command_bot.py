# Compiled by mypyc.
"""A user's program in any language, which reads and writes one JSON object a line."""

import json
import math
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec

from ai.bot import Forfeit
from ai.external import activity, protocol
from ai.external.program import MAX_LINE, OutOfTime, Program
from ai.external.supervised import LOAD_SECONDS, MAX_FAULT, UserBot
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import printable, quoted

FIRST_REPLY_SECONDS: Final = 5.0
_BLANK_LINE_SECONDS: Final = 0.001  # charged for each, so that a flood of them runs out of time


class CommandBot(UserBot):
    """A user's program, which speaks the protocol of docs/protocol.md.

    A program need not say when it has loaded. So its clock starts only once it has read its first line,
    and its first reply may take a little longer.

    Replies do not say which question they answer, so one extra line would make every later reply answer
    the wrong one. Each is therefore checked for signs of that, and a fault puts the two back in step.
    """

    _allowance: float = 0.0  # extra seconds for its first reply
    _hung: bool = False  # it missed a first reply even with the allowance, so a restart gets none
    _reply: str = ""  # its latest
    _start_message: bytes = b""  # of this game

    def _launch(self) -> Program:
        name, *arguments = self.code.command
        beside = str(Path(self.code.folder, os.path.expanduser(name)))  # noqa: PTH111
        found = (
            shutil.which(beside) if Path(name).name != name else shutil.which(name) or shutil.which(beside)
        )
        command = [str(Path(found).absolute()) if found else name, *arguments]
        return Program(command, self.code.folder, self.prints)

    def _load(self, program: Program) -> None:
        limits = [None if limit == math.inf else limit for limit in (self.time_limit, self.game_time_limit)]
        program.send(_line(protocol.hello(self.code.params, *limits)))
        program.wait_until_read(LOAD_SECONDS)
        self._allowance = LOAD_SECONDS if program.unread() is None else FIRST_REPLY_SECONDS

    def _begin(self, program: Program, view: View) -> None:
        self._history: list[msgspec.Raw] = []
        self._start_message = _line(protocol.start(view))
        program.send(self._start_message)

    def _extend_history(self, new_events: tuple[Event, ...]) -> list[msgspec.Raw]:
        self._history += [msgspec.Raw(msgspec.json.encode(protocol.event(each))) for each in new_events]
        return self._history

    def _decide(self, program: Program, view: View, new_events: tuple[Event, ...], limit: float) -> Action:
        question = _line(protocol.decide(view, self._extend_history(new_events)))
        program.send(question)
        allowance, self._allowance = self._allowance, 0.0
        try:
            self._reply = _read_reply(program, limit + (0.0 if self._hung else allowance))
        except OutOfTime:
            self._hung = self._hung or allowance > 0
            raise
        except Forfeit:
            self.stop(gracefully=False)
            raise
        if allowance:
            self._hung, program.spent = False, max(0.0, program.spent - allowance)
        try:
            action = _parse_reply(self._reply, view)
        except Forfeit as fault:
            raise self._recover(program, fault) from None
        unread, more = program.unread(), program.pipes.stdout_data
        if (unread is not None and unread >= len(question)) or (more and more.strip()):
            raise self._recover(program, Forfeit(_extra_line(self._reply)))
        return action

    def illegal(self, action: Action, error: IllegalAction) -> Forfeit:
        """Make the forfeit for an action that the engine refused, which may have been an extra line."""
        fault, program = super().illegal(action, error), self.program
        return self._recover(program, fault) if program else fault

    def _recover(self, program: Program, fault: Forfeit) -> Forfeit:
        """Make sure that its next line will answer our next question, and return the fault to report.

        A program that reads a second `start` has finished with the question before it. If it wrote more
        by then, its reply was one line of several, and it is now in step. Otherwise it is started again.
        """
        spent, limit = program.spent, min(self.time_limit, FIRST_REPLY_SECONDS)
        more, in_step = program.pipes.stdout_data, False
        with suppress(OutOfTime, Forfeit):
            more = program.drain(limit)
            program.send(self._start_message)
            more += program.drain(limit)
            in_step = more.endswith(b"\n") and len(more) <= MAX_LINE and program.unread() is not None
        program.spent = spent
        lines = more.decode("utf-8", "replace").strip().splitlines()
        if not (lines and in_step):
            self.stop(gracefully=False)
        if not lines:
            return fault
        extra = lines[0] if _names_a_move(self._reply) and not _names_a_move(lines[0]) else self._reply
        return Forfeit(printable(_extra_line(extra))[:MAX_FAULT])

    def _why_late(self, program: Program) -> str:
        if program.pipes.stdout_data.strip():
            return ", having sent a reply with no end of line. Add one"
        if program.unread() or program.activity.wants_a_core() or (self._reply and not activity.KNOWN):
            return ""
        return ", and seemed to be waiting. Make sure that it answers every decide, and flushes stdout"

    def _end(self, program: Program, view: View, new_events: tuple[Event, ...]) -> None:
        program.send(_line(protocol.end(view, self._extend_history(new_events))))


def _line(message: protocol.Json) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def _extra_line(line: str) -> str:
    return f"sent an extra line: {quoted(line)}. Answer each decide once, and print all else to stderr"


def _names_a_move(line: str) -> bool:
    return line.startswith("{") and '"action"' in line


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
