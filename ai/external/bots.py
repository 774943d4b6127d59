# Compiled by mypyc.
"""Users' bots, as a Python class or as a program: their clock, their faults and the life of their process.

This guards against mistakes, not malice. The bot runs with the user's own rights.
"""

import json
import math
import os
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import msgspec

from ai.bot import Bot, Forfeit
from ai.external import blame, messages, protocol
from ai.external.code import CannotLoad, Code, first_edited, module_checksums, package_root
from ai.external.program import OutOfTime, Prints, Program
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.packing import pack_rules
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.files.reading import read_python
from dragonwood_tui.support.text import printable, quoted

LOAD_SECONDS: Final = 30.0
MAX_FAULT: Final = 300
FIRST_REPLY_SECONDS: Final = 5.0
_BLANK_LINE_SECONDS: Final = 0.001  # charged for each, so that a flood of them runs out of time
_START: Final = (
    "import sys; sys.path.insert(0, sys.argv.pop()); import dragonwood_tui; "
    "from ai.external.child import main; main()"
)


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
        self.loading = 0.0  # the seconds that it has spent in starting its process
        self.prints = Prints(name, quiet=quiet)
        self.program: Program | None = None
        self.closed = False
        self.seconds = 0.0  # how long its last move took
        self.end_fault: Forfeit | None = None  # its first fault in `on_game_end`
        self.may_replay = False  # whether one process may begin the same game twice, and know its dice
        self._seed = -1  # of the last game that its process began
        self._time_left = 0.0  # in this game
        self._last_view: View | None = None  # None between games

    def choose(self, view: View) -> Action:
        """Return a legal action, or raise `Forfeit`. If moves were taken back, the bot starts anew."""
        if self._last_view and not _follows(view, self._last_view):
            self.leave_game()
        try:
            action = self.propose(view)
        except blame.Shortage as problem:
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
        if self._last_view is None and view.seed == self._seed and not self.may_replay:
            self.stop()
        self._seed, program = view.seed, self.program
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
                self._check_exit(program)
            raise Forfeit(printable(str(fault))[:MAX_FAULT], fault.traceback) from None
        self._time_left -= self.seconds
        return action

    def _check_exit(self, program: Program) -> None:
        """Raise `Shortage` if one explains why its process has exited."""
        if program.exit_status is not None:
            blame.check_exit(self.name, program.exit_status, program.memory_kills)

    def on_game_end(self, view: View) -> None:
        """Tell the bot that its game has ended. A fault here is only reported, since the result stands."""
        try:
            if self._last_view and self.program and _follows(view, self._last_view):
                try:
                    self._end(self.program, view, self._catch_up(self.program, view))
                except OutOfTime:
                    self.stop(gracefully=False)
                    raise Forfeit(f"took more than {self.time_limit:g} s") from None
                except blame.Shortage as shortage:
                    raise Forfeit(f"could not go on. {shortage}") from None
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
            blame.check_launch(self.name, error)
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
            self._check_exit(program)
            raise (error if isinstance(error, Forfeit) else _load_timeout()) from None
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


def _load_timeout() -> Forfeit:
    """Make the forfeit for a bot that took too long to load."""
    return Forfeit(f"took more than {LOAD_SECONDS:g} s to load")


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
        where, source = (str(code.path), str(package_root(code.path))), code.pickled or code.source
        request = ("load", *where, source, code.class_name, json.dumps(code.params), breakpoints)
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
            raise _load_timeout() from None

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
            fault, traceback, refused = [
                each.encode("utf-8", "replace").decode() for each in json.loads(reply[1:])
            ]
            blame.check_refusal(self.name, refused)
            raise Forfeit(fault, traceback)
        return reply


class CommandBot(UserBot):
    """A user's program, which speaks the protocol of docs/bots.md.

    A program need not say when it has loaded. So its clock starts only once it has read its first line,
    and its first reply may take a little longer.

    Replies do not say which question they answer, so one extra line would make every later reply answer
    the wrong one. Each is therefore checked for signs of that, and after a fault the program starts again.
    """

    _allowance: float = 0.0  # extra seconds for its first reply
    _hung: bool = False  # it missed a first reply even with the allowance, so a restart gets none
    _reply: str = ""  # its latest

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
        program.send(_line(protocol.start(view)))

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
            raise Forfeit(_extra_line(self._reply) if self._further_line() else str(fault)) from None
        unread, more = program.unread(), program.pipes.stdout_data
        if unread is not None and unread >= len(question):  # so that line was no answer to it
            self.stop(gracefully=False)
            raise Forfeit(_extra_line(self._reply))
        if more and more.strip():
            raise Forfeit(_extra_line(self._further_line()))
        return action

    def illegal(self, action: Action, error: IllegalAction) -> Forfeit:
        """Make the forfeit for an action that the engine refused, which may have been an extra line."""
        return Forfeit(_extra_line(self._reply)) if self._further_line() else super().illegal(action, error)

    def _further_line(self) -> str:
        """Let the program finish, and return the first line that it wrote after its reply, or ""."""
        program = self.program
        self.stop()
        written = program.pipes.stdout_data if program else b""
        return written.decode("utf-8", "replace").strip().partition("\n")[0].strip()

    def _why_late(self, program: Program) -> str:
        if program.pipes.stdout_data.strip():
            return ", having sent a reply with no end of line. Add one"
        if program.unread() or program.activity.wants_a_core() or (self._reply and not blame.SEES_ACTIVITY):
            return ""
        return ", and seemed to be waiting. Make sure that it answers every decide, and flushes stdout"

    def _end(self, program: Program, view: View, new_events: tuple[Event, ...]) -> None:
        program.send(_line(protocol.end(view, self._extend_history(new_events))))


def _line(message: protocol.Json) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def _extra_line(line: str) -> str:
    return f"sent an extra line: {quoted(line)}. Answer each decide once, and print all else to stderr"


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


def user_bot(
    code: Code,
    time_limit: float,
    game_time_limit: float = 0.0,
    *,
    name: str = "",
    quiet: bool = False,
    debug: bool = False,
) -> UserBot:
    """Make a user's bot, whose process starts with its first move.

    A `quiet` one's prints are dropped. With `debug`, a breakpoint in its code reads this process's keyboard.
    """
    kind = CommandBot if code.command else ClassBot
    return kind(name or str(code), code, time_limit, game_time_limit, quiet=quiet, debug=debug)


def loaded(name: str, code: Code, folder: Path) -> Code:
    """Find the code in `folder`, start it once, and return it ready to run. Raises `CannotLoad`."""
    code = replace(code, folder=str(folder.absolute()), modules={})
    if code.file and not code.pickled:
        code = replace(code, source=read_python(code.path))
    bot = user_bot(code, 0.0, name=name, quiet=True)
    try:
        bot.start()
    except Forfeit as fault:
        raise CannotLoad(name, code, fault) from None
    finally:
        bot.stop(gracefully=False)
    if not isinstance(bot, ClassBot):
        return replace(code, modules=module_checksums(code))
    found = bot.class_info
    modules = module_checksums(code, found["files"])
    return replace(code, class_name=found["class_name"], defaults=found["defaults"], modules=modules)
