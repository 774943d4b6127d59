"""The process in which a user's class runs. A `ClassProgram` is the other end of its pipes.

A request is a marshalled tuple, after its length. A reply is one line: the answer in JSON, or "!" and a
fault, or "?" to ask for a line that the user types into the debugger.
"""

import errno
import inspect
import io
import json
import marshal
import math
import os
import random
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CoroutineType, GeneratorType, ModuleType, NoneType
from typing import Any

from ai.bot import Bot, Forfeit
from ai.external import importing
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Capture, Give, Reload
from dragonwood_tui.engine.cards import Card, ForestCard
from dragonwood_tui.engine.events import Events
from dragonwood_tui.engine.packing import Packed
from dragonwood_tui.engine.view import View

_MAX_TRACEBACK = 20_000
_CAPTURE = "Return one of view.captures()"
# Advice for a bot that returns one of these classes, or a value of one of these types, in place of an action.
_FOR_CLASSES: dict[type, str] = {Reload: "Write Reload()", Give: "Write Give(card)", Capture: _CAPTURE}
_FOR_VALUES: dict[type, str] = {
    NoneType: "Make every path through choose end in a return",
    Card: "Write Give(card)",
    ForestCard: _CAPTURE,
    **dict.fromkeys((CoroutineType, GeneratorType), "Write choose without async or yield"),
}


class BotHost:
    """Loads a user's class and answers the parent's requests with it.

    Each game gets a new instance, so that no game depends on those that shared its process.
    """

    def __init__(self) -> None:
        # The pipes move aside, so that the bot's own print() and input() cannot disturb them.
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8")
        sys.stdout = sys.stderr
        self.path = Path()
        self.bot_class: Any = Bot
        self.seeder = _Seeder()

    def serve(self) -> None:
        """Answer requests until the parent closes the pipe. Any exception is sent back as a fault."""
        while request := self.receive():
            try:
                reply = getattr(self, request[0])(*request[1:])
            except BaseException as error:
                reply = "!" + json.dumps([*self.explain(error), _errno_of(error)])
            self.send(reply)

    def receive(self) -> Any:
        """Read one request, or return None once the parent has closed the pipe."""
        size = int.from_bytes(self.requests.read(4))
        return marshal.loads(self.requests.read(size)) if size else None

    def send(self, reply: str) -> None:
        """Write one line of reply."""
        self.replies.write(f"{reply}\n".encode())
        self.replies.flush()

    def load(self, path: str, root: str, source: str | bytes, name: str, params: str, console: str) -> str:
        """Find the user's class in its `source`, a file's text or a pickle, and describe it in JSON.

        The `console` says what `breakpoint()` does: nothing if "quiet", a fault if "print", or "debug".
        """
        self.path, self.params, self.console = Path(path), params, console
        if not os.environ.get("PYTHONBREAKPOINT"):
            sys.breakpointhook = self.breakpoint
        self.seeder.seed(0)
        sys.meta_path.insert(0, self.seeder)
        before = set(sys.modules)
        if isinstance(source, bytes):
            self.bot_class = importing.unpickle_class(source)
            self.path = Path(inspect.getfile(self.bot_class.choose))
        else:
            name, self.bot_class = importing.bot_class(
                importing.run_file(self.path, source, Path(root)), name
            )
        signature = _signature(self.bot_class)
        try:
            signature.bind(**json.loads(params))
        except TypeError as error:
            raise Forfeit(f"cannot be made with its params: {error}") from None
        defaults = {each.name: each.default for each in signature.parameters.values()}
        hook = getattr(self.bot_class, "on_game_end", None)
        found = {
            "class_name": name,
            "has_hook": callable(hook) and hook is not Bot.on_game_end,
            "files": importing.users_files(set(sys.modules) - before),
            "defaults": {k: v for k, v in defaults.items() if type(v) in (int, float) and math.isfinite(v)},
        }
        return json.dumps(found)

    def begin(self, rules: Packed, seed: int) -> str:
        """Seed the global generators, and make the bot for a new game."""
        self.seeder.seed(seed)
        self.rules = packing.unpack_rules(rules)
        self.unpack_events = packing.events_unpacker(self.rules.deck)
        self.events: Events = ()
        self.bot = self.bot_class(**json.loads(self.params))
        return "null"

    def choose(self, position: Packed, new_events: bytes) -> str:
        """Ask the bot for its action, and return that packed."""
        action = self.bot.choose(self.view(position, new_events))
        if not isinstance(action, (Capture, Reload, Give)):
            raise Forfeit(_not_an_action(action))
        return str(packing.pack_action(action))

    def end(self, position: Packed, new_events: bytes) -> str:
        """Show the bot the end of its game."""
        self.bot.on_game_end(self.view(position, new_events))
        return "null"

    def view(self, position: Packed, new_events: bytes) -> View:
        """Rebuild the view that the parent packed, with all the events of this game."""
        view = packing.unpack_position(self.rules, position)
        self.events += self.unpack_events(new_events)
        view.events = self.events
        return view

    def explain(self, error: BaseException) -> tuple[str, str]:
        """Return what the bot did wrong, in one line, and a traceback without our own frames."""
        report = traceback.TracebackException.from_exception(error)
        lines = [frame.lineno for frame in report.stack if frame.filename == str(self.path)]
        where = f" at {self.path.name} line {lines[-1]}" if lines else ""
        if isinstance(error, Forfeit):
            return str(error), ""
        if type(error).__name__ == "BdbQuit":
            advice = "" if self.console == "debug" else ". To debug it, use 'tournament check'"
            return f"stopped at a breakpoint{where}{advice}", ""
        ours = Path(__file__).parent
        report.stack[:] = [each for each in report.stack if Path(each.filename).parent != ours]
        text = "".join(report.format()).replace(f'File "{self.path.parent}{os.sep}', 'File "')
        if len(text) > _MAX_TRACEBACK:
            text = f"{text[: _MAX_TRACEBACK // 2]}\n...\n{text[-_MAX_TRACEBACK // 2 :]}"
        fault = f"raised {type(error).__name__}{where}: {str(report)[:1000]}".removesuffix(": ")
        if isinstance(error, FileNotFoundError) and not Path(str(error.filename)).is_absolute():
            beside = self.path.parent / str(error.filename)
            if os.path.exists(beside):  # noqa: PTH110 (pathlib raises for a name that is too long)
                fault += ". It runs in another folder, so open the file by way of Path(__file__).parent"
        return fault, text

    def breakpoint(self, *_: object, **__: object) -> None:
        """Stand in for `breakpoint()`, with a debugger that reads the parent's keyboard."""
        import bdb
        import pdb

        if self.console == "print":
            raise bdb.BdbQuit
        if self.console == "debug":
            keyboard: Any = self
            # `step` passes over these.
            ours = [__name__, "ai.external.*", "dragonwood_tui.*", "json*", "random"]
            pdb.Pdb(stdin=keyboard, stdout=sys.stderr, nosigint=True, skip=ours).set_trace(sys._getframe(1))

    def readline(self) -> str:
        """Ask the parent for a line that the user types. The debugger uses this as its stdin."""
        self.send("?")
        return str(self.receive() or "")


class _Seeder:
    """Seeds the global generators. As an import hook, it also catches NumPy's in the middle of a game."""

    def seed(self, number: int) -> None:
        """Seed `random` now, and `numpy.random` now or as soon as it is imported."""
        random.seed(number)
        self.numpy_seed = number % 2**32
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(self.numpy_seed)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                state = random.getstate()  # so that the game in which it is imported is like any other
                run(module)
                random.setstate(state)
                module.seed(self.numpy_seed)

            loader.exec_module = run_and_seed
        return spec


def _not_an_action(returned: object) -> str:
    """Word the fault of a bot that returned this, and name the likely mistake."""
    if isinstance(returned, type):
        what, advice = f"the class {returned.__name__}", _FOR_CLASSES.get(returned, "")
    elif inspect.isroutine(returned):
        what, advice = f"the function {getattr(returned, '__name__', '')}", "Call it, with brackets"
    else:
        what = type(returned).__name__
        advice = _FOR_VALUES.get(type(returned), "Return one of view.actions()")
    return f"returned {what}, which is not an action" + (f". {advice}" if advice else "")


def _errno_of(error: BaseException) -> int | None:
    """Return the system's number for an error, even if Python gave it another form."""
    if isinstance(error, MemoryError):
        return errno.ENOMEM
    if error.args == ("can't start new thread",):
        return errno.EAGAIN
    return error.errno if isinstance(error, OSError) and isinstance(error.errno, int) else None


def _signature(kind: type) -> inspect.Signature:
    """Return the parameters of a class's constructor, without `self`. If they are unknown, any will do."""
    if kind.__init__ is Bot.__init__:  # type: ignore[misc]
        return inspect.Signature()
    try:
        whole = inspect.signature(kind.__init__)  # type: ignore[misc]
    except (TypeError, ValueError):
        return inspect.signature(lambda **params: None)
    return whole.replace(parameters=list(whole.parameters.values())[1:])
