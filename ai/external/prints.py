"""Passes on what a user's bot prints, with its name before each line, until it becomes a flood."""

import re
import sys
from contextlib import suppress

from dragonwood_tui.support.text import printable

MAX_LINES = 2_000
MAX_CHARACTERS = 200_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Prints:
    """One bot's prints, on their way to stderr. A `quiet` bot's are dropped.

    Only whole lines are written, so that those of several bots and workers do not mix.
    """

    def __init__(self, name: str, *, quiet: bool) -> None:
        self.label = f"[{printable(name)}] "
        self.quiet = quiet
        self._lines = self._characters = 0
        self._cut_short = False
        self._unfinished = ""
        self._after_prompt = False

    def add(self, text: str) -> None:
        """Take some more of its output."""
        if self.quiet or self._cut_short:
            return
        room = MAX_CHARACTERS - self._characters
        *lines, self._unfinished = (self._unfinished + text[:room]).split("\n")
        self._write(lines[: MAX_LINES - self._lines])
        self._lines += len(lines)
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS:
            self.finish()
        if self._lines > MAX_LINES or self._characters > MAX_CHARACTERS:
            self._cut_short, self._unfinished = True, ""
            self._write(["... It prints too much, so the rest is not shown."])

    def finish(self) -> None:
        """Write a last line that has no line ending."""
        if self._unfinished:
            self._write([self._unfinished])
            self._unfinished = ""

    def prompt(self) -> None:
        """Show the debugger's prompt. Someone is reading, so the count towards a flood starts again."""
        self._write([self._unfinished or "(Pdb) "], end="")
        self._lines = self._characters = 0
        self._cut_short, self._unfinished, self._after_prompt = False, "", True

    def _write(self, lines: list[str], end: str = "\n") -> None:
        if not lines:
            return
        plain = [printable(_COLOUR.sub("", line).removesuffix("\r").expandtabs()) for line in lines]
        text = f"\n{self.label}".join(plain) + end
        with suppress(OSError, ValueError):
            sys.stderr.write(text if self._after_prompt else self.label + text)
            sys.stderr.flush()
        self._after_prompt = False
