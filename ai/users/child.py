"""The process in which a user's bot runs. `sandbox` is the other end of its pipes."""

import faulthandler
import json
import os
import pickle
import random
import sys
import threading
import time
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from ai.bot import Forfeit
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.sampling import sample


class _Host:
    """Makes a new bot for each game, so that no game depends on those that shared its process."""

    def __init__(self, path: str, source: str, name: str) -> None:
        module = sys.modules["user_bot"] = ModuleType("user_bot")
        module.__file__ = path
        sys.path.append(str(Path(path).parent))
        exec(compile(source, path, "exec"), module.__dict__)
        self.kind: Any = getattr(module, name, None)
        if not callable(getattr(self.kind, "choose", None)):
            raise Forfeit(f"has no class {name} with a choose(self, view) method")
        self.seed = -1
        self.bot: Any = None

    def answer(self, data: tuple[Any, ...]) -> str:
        view = packing.unpack(data)
        if view.seed != self.seed:
            random.seed(view.seed)
            self.bot, self.seed = self.kind(), view.seed
        action = self.bot.choose(view)
        if not isinstance(action, Action):
            raise Forfeit(f"returned {type(action).__name__}, which is not an action")
        view = packing.unpack(data)  # the bot may have written on its copy
        try:
            sample(view, Rng(0)).play(action)
        except IllegalAction as error:
            raise Forfeit(f"played illegally ({action}): {error}") from None
        return write_move(view.board, action)


def _describe(error: BaseException, path: str) -> str:
    if isinstance(error, Forfeit):
        return str(error)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    where = f" at {Path(path).name} line {lines[-1]}" if lines else ""
    return f"raised {type(error).__name__}{where}: {error}"


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_leave_with, args=(os.getppid(),), daemon=True).start()
    # The pipes move aside, so that the bot's own print() and input() cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    host = None
    with requests, replies:
        path, source, name, (load_limit, move_limit, idle_limit) = pickle.load(requests)
        while host is None or requests.peek(1):
            # This timer is in C, so it also ends a bot that hangs while holding the interpreter's lock.
            faulthandler.dump_traceback_later(move_limit if host else load_limit, exit=True, file=nowhere)
            try:
                if host is None:
                    host, reply = _Host(path, source, name), (True, "")
                else:
                    reply = (True, host.answer(pickle.load(requests)))
            except BaseException as error:
                reply = (False, _describe(error, path))
            faulthandler.dump_traceback_later(idle_limit, exit=True, file=nowhere)
            print(json.dumps(reply), file=replies, flush=True)
            if host is None:
                return
