# Compiled by mypyc.
"""What holds for every user's bot, whatever its language: the clock, the faults and the life of its process.

This guards against mistakes, not malice. The bot runs with the user's own rights.
"""

import math
import sys
import time
from contextlib import suppress
from typing import Final

from ai.bot import Bot, Forfeit
from ai.external import shortage
from ai.external.code import Code
from ai.external.prints import Prints
from ai.external.program import OutOfTime, Program
from ai.external.sources import first_edited
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.text import printable

LOAD_SECONDS: Final = 30.0
MAX_FAULT: Final = 300
_QUICK_SECONDS: Final = 0.02


class UserBot(Bot):
    """A user's bot, which runs in a process of its own. A time limit of 0 means no limit.

    A subclass talks to the process, in the five methods from `_launch` to `_end`.
    """

    def __init__(
        self, name: str, code: Code, time_limit: float, game_time_limit: float, *, quiet: bool, debug: bool
    ) -> None:
        self.name = name
        self.code = code
        self.time_limit = time_limit or math.inf
        self.game_time_limit = game_time_limit or math.inf
        self.quiet = quiet
        self.debug = debug
        self.loading = 0.0  # the seconds that its process has taken to start, every time together
        self.prints = Prints(name, quiet=quiet)
        self.program: Program | None = None
        self.closed = False
        self.seconds = 0.0  # how long its last move took
        self.end_fault: Forfeit | None = None  # its first fault in `on_game_end`
        self._quick_moves = 0  # in a row
        self._time_left = 0.0  # in this game
        self._last_view: View | None = None  # None between games

    @property
    def quick(self) -> bool:
        """Whether it has played a whole game's worth of moves without stopping to think."""
        return self._quick_moves > 100

    def choose(self, view: View) -> Action:
        """Return a legal action, or raise `Forfeit`. If moves were taken back, the bot starts anew."""
        if self._last_view and not _follows(view, self._last_view):
            self.leave_game()
        try:
            action = self.propose(view)
        except shortage.Shortage as problem:
            raise Forfeit(f"could not go on. {problem}") from None
        except Problem as problem:
            raise Forfeit(f"could not be started. {problem}") from None
        try:
            view.sample(0).play(action)
        except IllegalAction as error:
            raise self.illegal(action, error) from None
        return action

    def illegal(self, action: Action, error: IllegalAction) -> Forfeit:
        """Make the forfeit for its last action, which the engine refused."""
        return Forfeit(f"played illegally ({action}): {error}")

    def propose(self, view: View) -> Action:
        """Return the bot's action without checking that it is legal, or raise `Forfeit`.

        The caller must check it, and call `leave_game` or `on_game_end` before another game.
        Raises `Shortage` if the machine is to blame.
        """
        self.seconds = 0.0
        program = self.program
        try:
            program = program or self.start()
            new_events = self._catch_up(program, view)
            limit = min(self.time_limit, self._time_left)
            try:
                action = self._decide(program, view, new_events, limit)
            except OutOfTime:
                hint = self._why_late(program)
                self.stop(gracefully=False)
                if limit < self.time_limit:
                    raise Forfeit(
                        f"took more than its {self.game_time_limit:g} s for the game{hint}"
                    ) from None
                raise Forfeit(f"took more than {limit:g} s{hint}") from None
            finally:
                self.seconds = program.spent
        except Forfeit as fault:
            self.leave_game()
            if program:
                self._check_machine(program, fault)
            raise Forfeit(printable(str(fault))[:MAX_FAULT], fault.traceback) from None
        self._time_left -= self.seconds
        self._quick_moves = self._quick_moves + 1 if self.seconds < _QUICK_SECONDS else 0
        return action

    def _check_machine(self, program: Program, fault: Forfeit) -> None:
        """Raise `Shortage` if one explains the fault."""
        if program.exit_status is not None or fault.traceback:
            shortage.check_exit(self.name, program.exit_status, program.memory_kills)
            shortage.check_fault(self.name, fault.traceback)

    def on_game_end(self, view: View) -> None:
        """Tell the bot that its game has ended. A fault here is only reported, since the result stands."""
        try:
            if self._last_view and self.program and _follows(view, self._last_view):
                try:
                    self._end(self.program, view, self._catch_up(self.program, view))
                except OutOfTime:
                    self.stop(gracefully=False)
                    raise Forfeit(f"took more than {self.time_limit:g} s") from None
        except Forfeit as fault:
            if not (self.end_fault or self.quiet):
                with suppress(OSError):
                    print(printable(f"At the end of a game, {self.name} {fault}"), file=sys.stderr)
            self.end_fault = self.end_fault or fault
        self.leave_game()

    def leave_game(self) -> None:
        """Forget the current game, so that its next move is the first of a new one."""
        self._last_view = None

    def _catch_up(self, program: Program, view: View) -> tuple[Event, ...]:
        """Begin the game if need be, and return the events that are new to the program."""
        last, self._last_view = self._last_view, view
        if last:
            return view.events[len(last.events) :]
        self._time_left, program.recent_output = self.game_time_limit, ""
        self._begin(program, view)
        return view.events

    def start(self) -> Program:
        """Start the bot's process and load it, or raise `Forfeit`.

        Raises `Problem` if it was edited, and `Shortage` if the machine has no room for it.
        """
        if not self.code.folder:
            raise Forfeit("is not in your config")
        if file := first_edited(self.code):
            raise Problem(f"{file} was edited while {self.code} was playing. Restore it.")
        self.stop()
        if self.closed:
            raise Forfeit("was stopped")
        began = time.perf_counter()
        try:
            program = self._launch()
        except OSError as error:
            shortage.check_launch(self.name, error)
            raise Forfeit(f"could not be started ({error.filename or self.code}: {cause(error)})") from None
        self.program = program
        if self.game_time_limit < math.inf:
            program.time_closely()
        try:
            if self.closed:  # by another thread, meanwhile
                raise Forfeit("was stopped")
            self._load(program)
        except (OutOfTime, Forfeit) as error:
            self.stop(gracefully=False)
            fault = error if isinstance(error, Forfeit) else load_timeout()
            self._check_machine(program, fault)
            raise fault from None
        self.loading += time.perf_counter() - began
        return program

    def ask_to_leave(self) -> None:
        """Close its input, so that its process is on its way out by the time that `close` is called."""
        if self.program:
            self.program.close_stdin()

    def stop(self, *, gracefully: bool = True) -> None:
        """End its process tree. It is started again for its next move."""
        program, self.program, self._last_view = self.program, None, None
        if program:
            program.end(gracefully=gracefully)

    def close(self) -> None:
        """End its process tree for good. Any thread may call this, at any time."""
        self.closed = True
        self.stop()

    def _why_late(self, program: Program) -> str:
        """Return words to add to an overrun's fault, if slowness is not the likely cause."""
        return ""

    def _launch(self) -> Program:
        """Start the process."""
        raise NotImplementedError

    def _load(self, program: Program) -> None:
        """Have the process load the bot."""
        raise NotImplementedError

    def _begin(self, program: Program, view: View) -> None:
        """Tell it that a game begins."""
        raise NotImplementedError

    def _decide(self, program: Program, view: View, new_events: tuple[Event, ...], limit: float) -> Action:
        """Ask it for an action within `limit` seconds."""
        raise NotImplementedError

    def _end(self, program: Program, view: View, new_events: tuple[Event, ...]) -> None:
        """Tell it that the game has ended."""
        raise NotImplementedError


def _follows(view: View, last: View) -> bool:
    """Whether `view` is from later in the same game as `last`, with no move taken back."""
    later = view.seed == last.seed and view.board.step > last.board.step
    return later and view.events[: len(last.events)] == last.events


def load_timeout() -> Forfeit:
    """Make the forfeit for a bot that took too long to load."""
    return Forfeit(f"took more than {LOAD_SECONDS:g} s to load")
