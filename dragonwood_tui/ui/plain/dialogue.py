"""Saying and asking a line at a time, on this terminal or over SSH."""

import asyncio
import io
import select
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol, TypeVar

from dragonwood_tui.config.keys import spellings
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.files.reading import decode_as_a_file
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.support.text import printable

_MAX_LINE = 1000
_MOST_REPEATS = 50  # after which a question is put again, in case the terminal has gone


class Console(Protocol):
    """A player's lines of input and output, on this terminal or over SSH."""

    def say(self, line: str) -> None:
        """Show one line."""

    def prompt(self) -> None:
        """Show that input is awaited."""

    async def read(self) -> str | None:
        """Return the next whole line, or None once the player has gone."""

    def drop_typed_ahead(self) -> bool:
        """Discard whatever has been typed and not yet read, and return whether that included a line."""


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

    def drop_typed_ahead(self) -> bool:
        waiting = False
        if sys.stdin.isatty() and sys.platform != "win32":
            import termios

            with suppress(termios.error):
                waiting = bool(select.select([sys.stdin], [], [], 0)[0])
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
        return waiting


T = TypeVar("T")


class PlayerLeft(Exception):
    """The player has quit, or their input has ended."""


class Dialogue:
    """Says lines to one player, and asks them questions. It is the line-by-line `Asker`."""

    def __init__(self, account: Account, console: Console, *, on_screen: bool) -> None:
        self.account = account
        self.console = console
        self.on_screen = on_screen  # False for a pipe, where nobody can look on or type ahead by mistake
        self.commands = spellings(account.config.keys)
        self.grading: asyncio.Task[None] | None = None  # the coach, going over games while the player types

    def say(self, *lines: str) -> None:
        """Show each line, with control characters replaced, and in ASCII if the player wants that."""
        for line in lines:
            for part in map(printable, line.split("\n")):
                self.console.say(to_ascii(part) if self.account.ui.ascii else part)

    def key(self, command: str) -> str:
        """Return what to type for a command: its key if that is a character, or else its name."""
        return next((key for key in self.account.config.keys.get(command, []) if len(key) == 1), command)

    def command_in(self, typed: str) -> str:
        """Return the name of the command whose key was typed, or else the text in lower case."""
        return (len(typed) == 1 and self.commands.get(typed)) or typed.lower()

    async def read(self) -> str:
        """Wait for the next line, made printable. Raises `PlayerLeft` if the input has ended."""
        if (line := await self.console.read()) is None:
            raise PlayerLeft
        return printable(line.strip().replace("\t", " "))

    async def drop_typed_ahead(self) -> None:
        """Wait a moment, then discard whatever has been typed. Piped input is kept."""
        if self.on_screen:
            await asyncio.sleep(typeahead.GUARD_SECONDS)  # in which a doubled Enter can arrive
            self.console.drop_typed_ahead()

    async def _enter_is_held(self) -> bool:
        """After an empty line, return whether more follow as from a held key. If so, wait until they stop."""
        for repeats in range(_MOST_REPEATS):
            await asyncio.sleep(typeahead.REPEAT_SECONDS)
            if not self.console.drop_typed_ahead():
                return repeats > 0
        return True

    async def ask(self, question: str, *, ignore_typed_ahead: bool = False) -> str:
        """Show a question and a prompt, and return the answer."""
        if ignore_typed_ahead:
            await self.drop_typed_ahead()
        while True:
            self.say(question)
            self.console.prompt()
            answer = await self.read()
            if answer or not (ignore_typed_ahead and self.on_screen and await self._enter_is_held()):
                return answer

    async def confirm(self, question: str, verb: str) -> bool:
        """Ask a question, and return whether the answer was yes."""
        return (await self.ask(f"{question} Type yes to {verb.lower()}.")).lower() in ("y", "yes")

    async def text(self, question: str, value: str = "", limit: int = MAX_NAME) -> str | None:
        """Return the line that is typed, or None for an empty one. There is no `value` to edit here."""
        return (await self.ask(question))[:limit] or None

    async def choose(self, question: str, answers: Mapping[T, str]) -> T | None:
        """Show a numbered list, and return the entry that is picked, or None for any other answer."""
        self.say(question, *(f"  {number}. {label}" for number, label in enumerate(answers.values(), 1)))
        numbered = {str(number): entry for number, entry in enumerate(answers, 1)}
        return numbered.get(await self.ask("Type a number, or just Enter to go back."))
