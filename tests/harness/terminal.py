"""A program on a real pty, with an emulated screen. The benchmarks and the tests both drive the game so."""

import os
import re
import select
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pyte

if sys.platform != "win32":  # where tests that need no pty still import this
    import fcntl
    import termios

DRAGONWOOD = [sys.executable, "-m", "dragonwood_tui"]
UP, DOWN, RIGHT, LEFT, ENTER, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\r", "\x1b"
TAB = "\t"
CTRL_L, CTRL_Z = "\x0c", "\x1a"
_TERMINAL = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
_UNSET = ("COLORTERM", "NO_COLOR", "LC_ALL", "LC_CTYPE", "COLUMNS", "LINES", "SSH_AUTH_SOCK")


def _take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Pty:
    """Runs a command on a new pty, and keeps both its raw output and the screen that this draws."""

    def __init__(
        self,
        command: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        size: tuple[int, int] = (80, 24),
        *,
        controlling: bool = True,  # without this, closing the pty sends no SIGHUP
        folder: Path | None = None,
    ) -> None:
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.output = bytearray()
        self._set_size(*size)
        environ = {k: v for k, v in os.environ.items() if k not in _UNSET} | _TERMINAL | dict(env or {})
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            cwd=folder,
            env=environ,
            start_new_session=True,
            preexec_fn=_take_terminal if controlling else None,
        )

    def _set_size(self, columns: int, lines: int) -> None:
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def resize(self, columns: int, lines: int) -> None:
        """Change the window's size, which sends the program SIGWINCH."""
        self.screen.resize(lines, columns)
        self._set_size(columns, lines)

    def send(self, keys: str | bytes) -> None:
        """Type these keys, without waiting."""
        os.write(self.master, keys.encode() if isinstance(keys, str) else keys)

    def send_alone(self, keys: str | bytes) -> None:
        """Send these bytes and wait until the program has read them, so that later ones come separately."""
        self.send(keys)
        self.until(lambda: not select.select([self.slave], [], [], 0)[0])

    def read(self, timeout: float) -> int:
        """Take in what has arrived, waiting this long for anything at all. Returns the bytes read."""
        if not select.select([self.master], [], [], timeout)[0]:
            return 0
        data = os.read(self.master, 65536)
        self.output += data
        self.stream.feed(data)
        return len(data)

    def settle(self, quiet: float = 0.3) -> int:
        """Read until nothing has come for `quiet` seconds, and return the number of bytes.

        This is for measuring output. Silence does not prove that a key was handled: see `wait_for_keys`.
        """
        total = 0
        while more := self.read(quiet):
            total += more
        return total

    @property
    def text(self) -> str:
        """What the screen shows."""
        rows = [self.screen.buffer[y] for y in range(self.screen.lines)]
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    @property
    def above_key_line(self) -> str:
        """The screen without its last line."""
        return self.text.rpartition("\n")[0]

    def until(self, done: Callable[[], object], timeout: float = 30) -> None:
        """Keep reading output until the condition holds."""
        deadline = time.monotonic() + timeout
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError(f"The screen shows:\n{self.text}")
            self.read(0.02)

    def wait_for(self, pattern: str, timeout: float = 30) -> str:
        """Wait until the screen matches a pattern, and return the screen."""
        self.until(lambda: re.search(pattern, self.text), timeout)
        self.settle(0.03)
        return self.text

    def press(self, keys: str | bytes, then: str) -> str:
        """Type some keys, wait for the pattern `then`, and return the screen."""
        self.send(keys)
        return self.wait_for(then)

    def press_until(self, keys: str, then: str) -> str:
        """Repeat some keys until the pattern shows. This is for keys that the game ignores at first."""

        def shown_after_pressing() -> bool:
            if re.search(then, self.text):
                return True
            self.send(keys)
            self.settle(0.1)
            return False

        self.until(shown_after_pressing)
        return self.text

    def wait_for_keys(self) -> str:
        """Wait until the full-screen game has handled every key sent, and return all but its key line.

        It handles keys in order, so this sends an unbound one and waits for the complaint about it.
        """
        key = "j" if "z does nothing" in self.text else "z"
        self.press(key, f"{key} does nothing")
        return self.above_key_line

    def click(self, label: str) -> None:
        """Wait for some text to show, and click on it."""
        self.wait_for(re.escape(label))
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if label in line)
        self.send("".join(f"\x1b[<0;{line.index(label) + 1};{y + 1}{end}" for end in "Mm"))

    def exit_status(self, timeout: float = 30) -> int:
        """Wait for the program to end, and return its status."""
        self.until(lambda: self.process.poll() is not None, timeout)
        self.settle(0.05)
        return self.process.returncode

    def hang_up(self) -> None:
        """Close the terminal, as closing its window would."""
        for descriptor in (self.master, self.slave):
            if descriptor >= 0:
                os.close(descriptor)
        self.master = self.slave = -1

    def __enter__(self) -> "Pty":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()
