# Compiled by mypyc.
"""Users' bots, as a Python class or as a program: their clock, their faults and the life of their process.

This guards against mistakes, not malice. The bot runs with the user's own rights.
"""

import json
import marshal
import math
import os
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, Literal

import msgspec
from mypy_extensions import mypyc_attr

from ai.bot import Bot, Forfeit
from ai.external import blame, protocol
from ai.external.code import CannotLoad, Code, first_edited, module_checksums, package_root
from ai.external.program import TO_LOAD, OutOfTime, Prints, Program
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.packing import pack_events, pack_position, pack_rules, unpack_action
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.files.reading import read_python
from dragonwood_tui.support.text import printable, quoted

# What a user's bot may do with this process's terminal: nothing, print, or also stop at a breakpoint.
Console = Literal["quiet", "print", "debug"]

LOAD_SECONDS: Final = 30.0
MAX_FAULT: Final = 300
FIRST_REPLY_SECONDS: Final = 5.0
_MARSHAL_VERSION: Final = 2  # the last that spends no time looking for repeated objects
_START: Final = (
    "import sys; sys.path.insert(0, sys.argv.pop()); import dragonwood_tui; "
    "from ai.external.child import BotHost; BotHost().serve()"
)


class UserBot(Bot):
    """A user's bot, which runs in a process of its own. A time limit of 0 means no limit.

    The process starts with its first move.
    """

    def __init__(
        self, code: Code, console: Console, time_limit: float = 0, game_time_limit: float = 0, name: str = ""
    ) -> None:
        self.name = name or str(code)
        self.code = code
        self.time_limit = time_limit or math.inf
        self.game_time_limit = game_time_limit or math.inf
        self.console = console
        self.loading = 0.0  # the seconds that it has spent in starting its process
        self.prints = Prints(self.name, quiet=console == "quiet")
        self.program: ClassProgram | CommandProgram | None = None
        self.closed = False
        self.seconds = 0.0  # how long its last move took
        self.end_fault: Forfeit | None = None  # its first fault in `on_game_end`
        self.may_replay = False  # whether one process may begin the same game twice, and know its dice
        self._seed = -1  # of the last game that its process began
        self._hung = False  # it missed a first reply even with its allowance, so a restart gets none
        self._time_left = 0.0  # in this game
        self._last_view: View | None = None  # None between games

    def choose(self, view: View) -> Action:
        """Return a legal action, or raise `Forfeit`. If moves were taken back, the bot starts anew."""
        if self._last_view and not _follows(view, self._last_view):
            self.leave_game()
        try:
            return self.play(view, view.sample(0))
        except Problem as problem:
            raise Forfeit(f"could not go on. {problem}") from None

    def play(self, view: View, game: Game) -> Action:
        """Ask the bot for its action, and play that in `game`, which looks like `view` from its seat.

        The caller must call `leave_game` or `on_game_end` before another game.
        Raises `Forfeit`, or `Shortage` if the machine is to blame.
        """
        self.seconds = 0.0
        if self._last_view is None and view.seed == self._seed and not self.may_replay:
            self.stop()
        self._seed = view.seed
        try:
            program = self.program or self.start()
            action = self._timed_action(program, view)
        except Forfeit as fault:
            self._leave_after(fault)
            raise Forfeit(printable(str(fault))[:MAX_FAULT], fault.traceback) from None
        try:
            game.play(action)
        except IllegalAction as error:
            self.leave_game()
            if isinstance(program, CommandProgram):
                self.stop()
                if program.further_line():
                    raise _extra_line(program.reply) from None
            raise Forfeit(f"played illegally ({action}): {error}") from None
        return action

    def _timed_action(self, program: "ClassProgram | CommandProgram", view: View) -> Action:
        """Ask for an action within the time that it has left, and note how long that took."""
        new_events = self._catch_up(program, view)
        limit = min(self.time_limit, self._time_left)
        allowance, program.allowance = program.allowance, 0.0
        try:
            action = program.decide(view, new_events, limit + (0.0 if self._hung else allowance))
        except OutOfTime:
            self._hung = allowance > 0
            for_the_game = f"its {self.game_time_limit:g} s for the game"
            most = for_the_game if limit < self.time_limit else f"{limit:g} s"
            hint = program.why_late() if isinstance(program, CommandProgram) else ""
            raise Forfeit(f"took more than {most}{hint}") from None
        finally:
            self.seconds = max(0.0, program.spent - allowance)
        self._hung = False
        self._time_left -= self.seconds
        return action

    def _leave_after(self, fault: Forfeit) -> None:
        """Leave the game, and end a process that may be unsound. Raises `Shortage` if one made it exit."""
        self.leave_game()
        if (program := self.program) and not isinstance(fault, Reported):
            self.stop(gracefully=False)
            if program.exit_status:
                blame.check_exit(self.name, program.exit_status, program.memory_kills)

    def on_game_end(self, view: View) -> None:
        """Tell the bot that its game has ended. A fault here is only reported, since the result stands."""
        try:
            if self._last_view and (program := self.program) and _follows(view, self._last_view):
                program.finish(view, self._catch_up(program, view), self.time_limit)
        except (Forfeit, blame.Shortage) as error:
            fault = error if isinstance(error, Forfeit) else Forfeit(f"could not go on. {error}")
            if not isinstance(fault, Reported):
                self.stop(gracefully=False)
            if not (self.end_fault or self.prints.quiet):
                with suppress(OSError):
                    print(printable(f"At the end of a game, {self.name} {fault}"), file=sys.stderr)
            self.end_fault = self.end_fault or fault
        self.leave_game()

    def leave_game(self) -> None:
        """Forget the current game, so that its next move is the first of a new one."""
        self._last_view = None

    def _catch_up(self, program: "ClassProgram | CommandProgram", view: View) -> tuple[Event, ...]:
        """Begin the game if need be, and return the events that are new to the program."""
        last, self._last_view = self._last_view, view
        if last:
            return view.events[len(last.events) :]
        self._time_left, program.recent_output = self.game_time_limit, ""
        program.begin(view)
        return view.events

    def start(self) -> "ClassProgram | CommandProgram":
        """Start the bot's process and load it, or raise `Forfeit`.

        Raises `Problem` if it was edited, and `Shortage` if the machine has no room for it.
        """
        if not self.code.folder:
            raise Forfeit("is not in your config")
        if file := first_edited(self.code):
            raise Problem(f"{file} was edited while {self.code} was playing. Restore it.")
        if self.closed:
            raise Forfeit("was stopped")
        began = time.perf_counter()
        try:
            self.program = program = CommandProgram(self) if self.code.command else ClassProgram(self)
        except OSError as error:
            blame.check_errno(self.name, error.errno)
            raise Forfeit(f"could not be started ({error.filename or self.code}: {cause(error)})") from None
        program.time_closely = self.game_time_limit < math.inf  # since its moves are then added up
        try:
            if self.closed:  # by another thread, meanwhile
                raise Forfeit("was stopped")
            program.load()
        except Forfeit as fault:
            self._leave_after(fault)
            self.stop(gracefully=False)
            raise
        self.loading += time.perf_counter() - began
        return program

    def stop(self, *, gracefully: bool = True) -> None:
        """End its process tree. It is started again for its next move."""
        program, self.program, self._last_view = self.program, None, None
        if program:
            program.end(gracefully=gracefully)

    def close(self) -> None:
        """End its process tree for good. Any thread may call this, at any time."""
        self.closed = True
        self.stop()


def _follows(view: View, last: View) -> bool:
    """Whether `view` is from later in the same game as `last`, with no move taken back."""
    later = view.seed == last.seed and view.board.step > last.board.step
    return later and view.events[: len(last.events)] == last.events


@mypyc_attr(native_class=False)
class Reported(Forfeit):
    """A fault that a class's process caught and told us of, so that process can play on."""


class ClassProgram(Program):
    """The process that runs a user's Python class. `child` is its other end."""

    def __init__(self, bot: UserBot) -> None:
        command = [sys.executable, "-Pu", "-c", _START, str(Path(__file__).parents[2])]
        has_folder = Path(bot.code.folder).is_dir()  # a cluster's worker may be sent only the source
        super().__init__(command, bot.code.folder if has_folder else None, bot.prints)
        self.bot = bot
        self.found: dict[str, Any] = {}  # what `child.BotHost.load` said of the class

    def load(self) -> None:
        """Have it find the class."""
        code = self.bot.code
        where, source = (str(code.path), str(package_root(code.path))), code.pickled or code.source
        request = ("load", *where, source, code.class_name, json.dumps(code.params), self.bot.console)
        self.found = json.loads(self._call(request, LOAD_SECONDS, TO_LOAD))

    def begin(self, view: View) -> None:
        """Have it make the bot for a new game."""
        self._call(("begin", pack_rules(view.board.rules), view.seed), LOAD_SECONDS, TO_LOAD)

    def decide(self, view: View, new_events: tuple[Event, ...], limit: float) -> Action:
        """Ask for an action within `limit` seconds."""
        reply = self._call(("choose", pack_position(view), pack_events(new_events)), limit)
        return unpack_action(view.board.rules.deck, msgspec.json.decode(reply))

    def finish(self, view: View, new_events: tuple[Event, ...], limit: float) -> None:
        """Show the end of the game to a class that wants to see it."""
        if self.found["has_hook"]:
            self._call(("end", pack_position(view), pack_events(new_events)), limit)

    def _call(self, request: Any, limit: float, purpose: str = "") -> bytes:
        """Send a request and return the reply, relaying typed lines to a debugger meanwhile."""
        data = marshal.dumps(request, _MARSHAL_VERSION)
        while (reply := self.ask(len(data).to_bytes(4, "big") + data, limit, purpose)) == b"?":
            self.prints.prompt()
            data = marshal.dumps(sys.stdin.readline())  # the clock is stopped meanwhile
        if reply[:1] == b"!":
            *texts, number = json.loads(reply[1:])
            blame.check_refusal(self.bot.name, number)
            raise Reported(*[text.encode("utf-8", "replace").decode() for text in texts])
        return reply


class CommandProgram(Program):
    """A user's own program, which speaks the protocol of docs/bots.md.

    A program need not say when it has loaded. So its clock starts only once it has read its first line,
    and its first reply may take a little longer.

    Replies do not say which question they answer, so one extra line would make every later reply answer
    the wrong one. Each is therefore checked for signs of that, and after a fault the program starts again.
    """

    def __init__(self, bot: UserBot) -> None:
        name, *arguments = bot.code.command
        beside = str(Path(bot.code.folder, os.path.expanduser(name)))  # noqa: PTH111
        found = (
            shutil.which(beside) if Path(name).name != name else shutil.which(name) or shutil.which(beside)
        )
        command = [str(Path(found).absolute()) if found else name, *arguments]
        super().__init__(command, bot.code.folder, bot.prints)
        self.bot = bot
        self.reply = ""  # its latest
        self._history: list[msgspec.Raw] = []

    def load(self) -> None:
        """Greet it, and wait until it has read that."""
        self.send(_line(protocol.hello(self.bot.code.params, self.bot.time_limit, self.bot.game_time_limit)))
        self.wait_until_read(LOAD_SECONDS)
        self.allowance = LOAD_SECONDS if self.unread() is None else FIRST_REPLY_SECONDS

    def begin(self, view: View) -> None:
        """Tell it that a game begins."""
        self._history = []
        self.send(_line(protocol.start(view)))

    def decide(self, view: View, new_events: tuple[Event, ...], limit: float) -> Action:
        """Ask for an action within `limit` seconds."""
        self._history += map(protocol.event, new_events)
        question = _line(protocol.decide(view, self._history))
        self.reply = self.ask(question, limit).decode("utf-8", "replace").strip()
        try:
            action = _parse_reply(self.reply, view)
        except Forfeit as fault:
            raise (_extra_line(self.reply) if self.further_line() else fault) from None
        if (self.unread() or 0) >= len(question):  # so that line was no answer to it
            raise _extra_line(self.reply)
        if self.pipes.stdout_data.strip():
            raise _extra_line(self.further_line())
        return action

    def finish(self, view: View, new_events: tuple[Event, ...], limit: float) -> None:
        """Tell it that the game has ended. That takes none of its `limit`, since it does not reply."""
        self.send(_line(protocol.end(view, [*self._history, *map(protocol.event, new_events)])))

    def further_line(self) -> str:
        """Let it finish, and return the first line that it wrote after its reply, or ""."""
        self.end()
        return self.pipes.stdout_data.decode("utf-8", "replace").strip().partition("\n")[0].strip()

    def why_late(self) -> str:
        """Return words to add to an overrun's fault, if slowness is not the likely cause."""
        if self.pipes.stdout_data.strip():
            return ", having sent a reply with no end of line. Add one"
        if self.unread() or self.activity.wants_a_core() or (self.reply and not blame.SEES_ACTIVITY):
            return ""
        return ", and seemed to be waiting. Make sure that it answers every decide, and flushes stdout"


def _line(message: protocol.Json) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def _extra_line(line: str) -> Forfeit:
    advice = "Answer each decide once, and print all else to stderr"
    return Forfeit(f"sent an extra line: {quoted(line)}. {advice}")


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


def loaded(name: str, code: Code, folder: Path) -> Code:
    """Find the code in `folder`, start it once, and return it ready to run. Raises `CannotLoad`."""
    code = replace(code, folder=str(folder.absolute()), modules={})
    if code.file and not code.pickled:
        code = replace(code, source=read_python(code.path))
    bot = UserBot(code, "quiet", name=name)
    try:
        program = bot.start()
    except Forfeit as fault:
        raise CannotLoad(name, code, fault) from None
    finally:
        bot.stop(gracefully=False)
    if not isinstance(program, ClassProgram):
        return replace(code, modules=module_checksums(code))
    found = program.found
    modules = module_checksums(code, found["files"])
    return replace(code, class_name=found["class_name"], defaults=found["defaults"], modules=modules)
