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
from ai.users.program import Late, Program
from ai.users.supervised import LOAD_SECONDS, UserBot
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import quoted

FIRST_REPLY_SECONDS: Final = 5.0


class CommandBot(UserBot):
    """Nothing obliges a program to say when it has loaded.

    So its clock waits until it has read its first line, and its first reply may take a little longer.
    """

    _allowance: float = 0.0
    _hung: bool = False  # at its first reply, which then was no load that more time would cure

    def _launch(self) -> Program:
        name, *arguments = self.code.command
        beside = str(Path(self.code.folder, os.path.expanduser(name)))  # noqa: PTH111
        found = (
            shutil.which(beside) if Path(name).name != name else shutil.which(name) or shutil.which(beside)
        )
        return Program(
            [str(Path(found).absolute()) if found else name, *arguments], self.code.folder, self.quiet
        )

    def _load(self, program: Program) -> None:
        limits = [None if limit == math.inf else limit for limit in (self.time_limit, self.game_time_limit)]
        _tell(program, protocol.hello(self.code.params, *limits))
        program.wait_until_read(LOAD_SECONDS)
        self._allowance = LOAD_SECONDS if program.pipes.all_read() is None else FIRST_REPLY_SECONDS

    def _begin(self, program: Program, view: View) -> None:
        self._history: list[msgspec.Raw] = []
        _tell(program, protocol.start(view))

    def _note(self, news: tuple[Event, ...]) -> list[msgspec.Raw]:
        self._history += [msgspec.Raw(msgspec.json.encode(protocol.event(each))) for each in news]
        return self._history

    def _decide(self, program: Program, view: View, news: tuple[Event, ...], limit: float) -> Action:
        _tell(program, protocol.decide(view, self._note(news)))
        allowance, self._allowance = self._allowance, 0.0
        try:
            action = _action(_reply(program, limit + (0.0 if self._hung else allowance)), view)
        except Late:
            self._hung = self._hung or allowance > 0
            raise
        except Forfeit:
            self.stop(politely=False)  # its next line might not answer our next question
            raise
        if allowance:
            self._hung, program.spent = False, max(0.0, program.spent - allowance)
        return action

    def _end(self, program: Program, view: View, news: tuple[Event, ...]) -> None:
        _tell(program, protocol.end(view, self._note(news)))


def _tell(program: Program, message: protocol.Json) -> None:
    program.send(msgspec.json.encode(message) + b"\n")


def _reply(program: Program, limit: float) -> str:
    """Its next line that is not blank."""
    spent, line = 0.0, ""
    while not line:
        if spent > limit:
            raise Late
        line = program.ask(b"", limit - spent).decode("utf-8-sig", "replace").strip()
        spent = program.spent = spent + program.spent + (0.0 if line else 0.001)
    return line


def _action(line: str, view: View) -> Action:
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
