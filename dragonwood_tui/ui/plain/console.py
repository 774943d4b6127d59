"""Where the line-by-line game's lines go, and come from."""

import sys
from contextlib import suppress
from typing import Protocol

_MAX_LINE = 1000


class Console(Protocol):
    def say(self, line: str) -> None: ...

    def prompt(self) -> None: ...

    async def read(self) -> str | None:
        """A whole line, or None once the player has gone."""

    def drop_typed_ahead(self) -> None: ...


class LocalConsole:
    """This process's own streams. Reading holds up the loop, since nothing moves while a person decides."""

    def say(self, line: str) -> None:
        print(line, flush=True)

    def prompt(self) -> None:
        print("> ", end="", flush=True)

    async def read(self) -> str | None:
        try:
            line = sys.stdin.readline(_MAX_LINE)
        except OSError:  # the terminal has gone
            line = ""
        if not (line and sys.stdin.isatty()):  # no Enter was echoed
            with suppress(OSError):
                print()
        return line.lstrip("\ufeff") if line else None

    def drop_typed_ahead(self) -> None:
        if sys.stdin.isatty() and sys.platform != "win32":
            import termios

            with suppress(termios.error):
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
