"""Where the line-by-line game's lines go, and come from."""

import io
import sys
from contextlib import suppress
from typing import Protocol

from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.files.reading import decode_as_a_file

_MAX_LINE = 1000


class Console(Protocol):
    """A player's lines of input and output, on this terminal or over SSH."""

    def say(self, line: str) -> None:
        """Show one line."""

    def prompt(self) -> None:
        """Show that input is awaited."""

    async def read(self) -> str | None:
        """Return the next whole line, or None once the player has gone."""

    def drop_typed_ahead(self) -> None:
        """Discard whatever has been typed and not yet read."""


class LocalConsole:
    """This process's own streams."""

    def __init__(self) -> None:
        self._has_read = False

    def say(self, line: str) -> None:
        print(line, flush=True)

    def prompt(self) -> None:
        print("> ", end="", flush=True)

    async def read(self) -> str | None:
        try:
            line = await in_thread(self._next_line)
        except OSError:  # the terminal has gone
            line = ""
        if not (line and sys.stdin.isatty()):  # no Enter was echoed
            with suppress(OSError):
                print()
        return line or None

    def _next_line(self) -> str:
        """Wait for a line. Piped or redirected input is decoded like any file, and a terminal is not."""
        if not self._has_read and isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
            with suppress(io.UnsupportedOperation):  # a bot's debugger has read from it already
                decode_as_a_file(sys.stdin)
        self._has_read = True
        return sys.stdin.readline(_MAX_LINE)

    def drop_typed_ahead(self) -> None:
        if sys.stdin.isatty() and sys.platform != "win32":
            import termios

            with suppress(termios.error):
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
