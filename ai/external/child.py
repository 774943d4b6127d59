"""The process in which a user's class runs. A `ClassBot` is the other end of its pipes."""

import errno
import inspect
import io
import json
import math
import os
import random
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from ai.bot import Bot, Forfeit
from ai.external import importing, messages
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.packing import Packed

_MAX_TRACEBACK = 20_000


class BotHost:
    """Loads a user's class and answers the parent's requests with it.

    Each game gets a new instance, so that no game depends on those that shared its process.
    """

    def __init__(self) -> None:
        # The pipes move aside, so that the bot's own print() and input() cannot disturb them.
        self.channel = messages.Channel(os.dup(0), os.dup(1))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8")
        sys.stdout = sys.stderr
        self.path = Path()
        self.bot_class: Any = Bot
        self.playing: messages.BotInGame | None = None

    def serve(self) -> None:
        """Answer requests until the parent closes the pipe. Any exception is sent back as a fault."""
        handlers: dict[str, Any] = {"load": self.load, "begin": self.begin, "end": self.end}
        while True:
            try:
                request = self.channel.answer_moves(self.playing)
                if request is None:
                    return
                reply = handlers[request[0]](*request[1:])
            except BaseException as error:
                reply = "!" + json.dumps([*self.explain(error), _refused(error)])
            self.channel.send(reply)

    def load(
        self, path: str, root: str, source: str | bytes, name: str, params: str, breakpoints: str
    ) -> str:
        """Find the user's class in its `source`, a file's text or a pickle, and describe it in JSON.

        `breakpoints` says what `breakpoint()` does: "ignore", "debug" or "forfeit".
        """
        self.path, self.params, self.breakpoints = Path(path), params, breakpoints
        if not os.environ.get("PYTHONBREAKPOINT"):
            sys.breakpointhook = self.breakpoint
        _seed(0)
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
            if signature is not None:
                signature.bind(**json.loads(params))
        except TypeError as error:
            raise Forfeit(f"cannot be made with its params: {error}") from None
        defaults = {each.name: each.default for each in signature.parameters.values()} if signature else {}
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
        _seed(seed)
        self.playing = messages.BotInGame(
            packing.unpack_rules(rules), self.bot_class(**json.loads(self.params))
        )
        return ""

    def end(self, position: Packed, new_events: list[Packed]) -> str:
        """Show the bot the end of its game."""
        assert self.playing
        self.playing.bot.on_game_end(self.playing.view(position, new_events))
        return ""

    def explain(self, error: BaseException) -> tuple[str, str]:
        """Return what the bot did wrong, in one line, and a traceback without our own frames."""
        report = traceback.TracebackException.from_exception(error)
        lines = [frame.lineno for frame in report.stack if frame.filename == str(self.path)]
        where = f" at {self.path.name} line {lines[-1]}" if lines else ""
        if isinstance(error, Forfeit):
            return str(error), ""
        if type(error).__name__ == "BdbQuit":
            advice = "" if self.breakpoints == "debug" else ". To debug it, use 'tournament check'"
            return f"stopped at a breakpoint{where}{advice}", ""
        report.stack[:] = [each for each in report.stack if not _is_ours(each.filename)]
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

        if self.breakpoints == "forfeit":
            raise bdb.BdbQuit
        if self.breakpoints == "debug":
            keyboard: Any = self
            # `step` passes over these.
            ours = [__name__, "ai.external.*", "dragonwood_tui.*", "json*", "random"]
            pdb.Pdb(stdin=keyboard, stdout=sys.stderr, nosigint=True, skip=ours).set_trace(sys._getframe(1))

    def readline(self) -> str:
        """Ask the parent for a line that the user types. The debugger uses this as its stdin."""
        self.channel.send("?")
        return str(self.channel.receive() or "")


class _NumpyImportHook:
    """Seeds `numpy.random` as it is imported, which may be in the middle of a game."""

    seed = 0

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                state = random.getstate()  # so that the game in which it is imported is like any other
                run(module)
                random.setstate(state)
                module.seed(self.seed)

            loader.exec_module = run_and_seed
        return spec


_hook = _NumpyImportHook()


def _seed(number: int) -> None:
    """Seed `random` now, and `numpy.random` now or as soon as it is imported."""
    random.seed(number)
    _hook.seed = number % 2**32
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(_hook.seed)
    elif _hook not in sys.meta_path:
        sys.meta_path.insert(0, _hook)


def _refused(error: BaseException) -> str:
    """Return what the system has refused, if that is what this error means, or else ""."""
    number = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or number == errno.ENOMEM:
        return "memory"
    if number == errno.EAGAIN or error.args == ("can't start new thread",):
        return "processes"
    return "open files" if number == errno.ENFILE else ""


def _is_ours(file: str) -> bool:
    """Whether a frame's file is in this package. A compiled module's frames have only a relative path."""
    return Path(file).parts[-3:-1] == ("ai", "external")


def _signature(kind: type) -> inspect.Signature | None:
    """Return the parameters of a class's constructor, without `self`, or None if they cannot be known."""
    if kind.__init__ is Bot.__init__:  # type: ignore[misc]
        return inspect.Signature()
    try:
        whole = inspect.signature(kind.__init__)  # type: ignore[misc]
    except (TypeError, ValueError):
        return None
    return whole.replace(parameters=list(whole.parameters.values())[1:])


def main() -> None:
    """Serve the parent process, on stdin and stdout."""
    BotHost().serve()
