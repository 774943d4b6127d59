# Compiled by mypyc.
"""What holds for every user's bot, whatever its language: the clock, the faults and the life of its process.

This guards against mistakes, not malice. The bot runs with the user's own rights.
"""

import math
import sys
from contextlib import suppress
from typing import Final

from ai.bot import Bot, Forfeit
from ai.users.code import Code
from ai.users.program import Late, Program
from ai.users.sources import edited
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.text import printable

LOAD_SECONDS: Final = 30.0
MAX_FAULT: Final = 300
_QUICK_SECONDS: Final = 0.02


def illegal(action: Action, error: IllegalAction) -> Forfeit:
    return Forfeit(f"played illegally ({action}): {error}")


class UserBot(Bot):
    """A time limit of 0 is none. A subclass speaks to the program, in the methods that end the class."""

    def __init__(self, code: Code, time_limit: float, quiet: bool, game_time_limit: float) -> None:
        self.code = code
        self.time_limit = time_limit or math.inf
        self.game_time_limit = game_time_limit or math.inf
        self.quiet = quiet
        self.program: Program | None = None
        self.closed = False
        self.seconds = 0.0  # that its last move took
        self.end_fault: Forfeit | None = None  # the first, in being told that a game had ended
        self._quick_moves = 0  # in a row
        self._left = 0.0  # of this game's time
        self._last: View | None = None  # in the game that it is playing

    @property
    def quick(self) -> bool:
        """Whether it has played a whole game's worth of moves without stopping to think."""
        return self._quick_moves > 100

    def choose(self, view: View) -> Action:
        """A legal action, or else `Forfeit`. If moves were taken back, the bot starts the game anew."""
        if self._last and not _follows(view, self._last):
            self.leave_game()
        try:
            action = self.propose(view)
        except Problem as problem:
            raise Forfeit(f"could not be started. {problem}") from None
        try:
            view.sample(0).play(action)
        except IllegalAction as error:
            raise illegal(action, error) from None
        return action

    def propose(self, view: View) -> Action:
        """Its answer, for a caller that has the game to judge it by, and says when it is left."""
        self.seconds = 0.0
        try:
            program, news = self._catch_up(view)
            limit = min(self.time_limit, self._left)
            try:
                action = self._decide(program, view, news, limit)
            except Late:
                self.stop(politely=False)
                if limit < self.time_limit:
                    raise Forfeit(f"took more than its {self.game_time_limit:g} s for the game") from None
                raise Forfeit(f"took more than {limit:g} s") from None
            finally:
                self.seconds = program.spent
        except Forfeit as fault:
            self.leave_game()
            raise Forfeit(printable(str(fault))[:MAX_FAULT], fault.traceback) from None
        self._left -= self.seconds
        self._quick_moves = self._quick_moves + 1 if self.seconds < _QUICK_SECONDS else 0
        return action

    def on_game_end(self, view: View) -> None:
        """A fault here is only reported, since the result stands."""
        try:
            if self._last and self.program and _follows(view, self._last):
                try:
                    self._end(self.program, view, self._catch_up(view)[1])
                except Late:
                    self.stop(politely=False)
                    raise Forfeit(f"took more than {self.time_limit:g} s") from None
        except Forfeit as fault:
            if not (self.end_fault or self.quiet):
                with suppress(OSError):
                    print(printable(f"At the end of a game, {self.code} {fault}"), file=sys.stderr)
            self.end_fault = self.end_fault or fault
        self.leave_game()

    def leave_game(self) -> None:
        """Its next move is the first of a new game."""
        self._last = None

    def _catch_up(self, view: View) -> tuple[Program, tuple[Event, ...]]:
        """The program, in this view's game, and the events that it has yet to hear of."""
        program, last = self.program or self.start(), self._last
        self._last = view
        if last:
            return program, view.events[len(last.events) :]
        self._left, program.last_words = self.game_time_limit, ""
        self._begin(program, view)
        return program, view.events

    def start(self) -> Program:
        if not self.code.folder:
            raise Forfeit("is not in your config")
        if file := edited(self.code):
            raise Problem(f"{file} was edited while {self.code} was playing. Restore it.")
        self.stop()
        if self.closed:
            raise Forfeit("was stopped")
        try:
            program = self._launch()
        except OSError as error:
            raise Forfeit(f"could not be started ({error.filename or self.code}: {cause(error)})") from None
        self.program = program
        try:
            if self.closed:  # by another thread, meanwhile
                raise Forfeit("was stopped")
            self._load(program)
        except (Late, Forfeit) as error:
            self.stop(politely=False)
            raise error if isinstance(error, Forfeit) else slow_to_load() from None
        return program

    def stop(self, politely: bool = True) -> None:
        """End its process tree. It is started again for its next move."""
        program, self.program, self._last = self.program, None, None
        if program:
            program.end(politely)

    def close(self) -> None:
        """End its process tree for good. Any thread may call this, at any time."""
        self.closed = True
        self.stop()

    def _launch(self) -> Program:
        raise NotImplementedError

    def _load(self, program: Program) -> None:
        raise NotImplementedError

    def _begin(self, program: Program, view: View) -> None:
        raise NotImplementedError

    def _decide(self, program: Program, view: View, news: tuple[Event, ...], limit: float) -> Action:
        raise NotImplementedError

    def _end(self, program: Program, view: View, news: tuple[Event, ...]) -> None:
        raise NotImplementedError


def _follows(view: View, last: View) -> bool:
    later = view.seed == last.seed and view.board.step > last.board.step
    return later and view.events[: len(last.events)] == last.events


def slow_to_load() -> Forfeit:
    return Forfeit(f"took more than {LOAD_SECONDS:g} s to load")
