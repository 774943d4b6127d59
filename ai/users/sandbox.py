"""A user's bot, kept in a process of its own: it is sent views, and cannot take the program down.

This guards against mistakes, not malice. The bot runs with the user's own rights.
"""

import json
import pickle
import subprocess
import sys
import time
import weakref
from contextlib import suppress
from pathlib import Path

from ai.bot import Bot, Forfeit
from ai.users.code import Code
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import printable

LOAD_SECONDS = 30.0
IDLE_SECONDS = 600.0  # an unused process then leaves, which matters on a cluster's long-lived workers
_START = "import sys; sys.path[0] = sys.argv[1]; from ai.users.child import main; main()"


class SandboxedBot(Bot):
    def __init__(self, code: Code, time_limit: float, quiet: bool) -> None:
        self.code = code
        self.time_limit = time_limit
        self.quiet = quiet
        self.process: subprocess.Popen[bytes] | None = None
        self.last_used = 0.0

    def choose(self, view: View) -> Action:
        if self.process is None or time.monotonic() - self.last_used > IDLE_SECONDS - 10:
            self.start()
        return read_move(view.board, self._ask(packing.pack(view), self.time_limit))

    def start(self) -> None:
        self.close()
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self.quiet else None,
            start_new_session=True,  # Ctrl-C is for the run, and must not count as this bot's fault
        )
        self._stop = weakref.finalize(self, _stop, self.process)
        code, limits = self.code, (LOAD_SECONDS, self.time_limit, IDLE_SECONDS)
        try:
            self._ask((str(code.path), code.source, code.class_name, limits), LOAD_SECONDS)
        except Forfeit:
            self.close()
            raise

    def close(self) -> None:
        if self.process is not None:
            self._stop()
            self.process = None

    def _ask(self, message: object, limit: float) -> str:
        process = self.process
        assert process and process.stdin and process.stdout
        began = time.monotonic()
        with suppress(OSError):  # it has died, which the read will show
            process.stdin.write(pickle.dumps(message))
            process.stdin.flush()
        line = process.stdout.readline()
        self.last_used = time.monotonic()
        if not line.endswith(b"\n"):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            self.close()
            late = self.last_used - began >= limit
            raise Forfeit(
                f"took more than {limit:g} s" if late else f"exited with status {process.returncode}"
            )
        sound, text = json.loads(line)
        if not sound:
            raise Forfeit(printable(text)[:300])
        return str(text)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:
        pass


def check_loads(name: str, code: Code) -> None:
    """Refuse a bot whose file or class is broken, before it forfeits every game."""
    bot = SandboxedBot(code, LOAD_SECONDS, quiet=True)
    try:
        bot.start()
    except Forfeit as fault:
        raise BadInput(f"The bot '{name}' ({code}) cannot be loaded: it {fault}.") from None
    finally:
        bot.close()
