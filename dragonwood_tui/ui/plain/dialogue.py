"""Saying and asking, a line at a time."""

import asyncio
from collections.abc import Mapping
from typing import TypeVar

from dragonwood_tui.config.keys import spellings
from dragonwood_tui.play import typeahead
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.plain.console import Console

T = TypeVar("T")


class Gone(Exception):
    """The player has quit, or their input has ended."""


class Dialogue:
    def __init__(self, account: Account, console: Console, on_screen: bool) -> None:
        self.account = account
        self.console = console
        self.on_screen = on_screen  # whether lines stay in others' sight until they scroll away
        self.commands = spellings(account.config.keys)

    def say(self, *lines: str) -> None:
        for line in lines:
            for part in map(printable, line.split("\n")):
                self.console.say(to_ascii(part) if self.account.ui.ascii else part)

    def key(self, command: str) -> str:
        """What to type for a command: its key if that is a character, or else its name."""
        return next((key for key in self.account.config.keys.get(command, []) if len(key) == 1), command)

    def command_in(self, typed: str) -> str:
        """The name of the command whose key this is; or else the text itself, in lower case."""
        return (len(typed) == 1 and self.commands.get(typed)) or typed.lower()

    async def read(self) -> str:
        if (line := await self.console.read()) is None:
            raise Gone
        return line.strip()

    async def drop_typed_ahead(self) -> None:
        if self.on_screen:
            await asyncio.sleep(typeahead.GUARD_SECONDS)  # in which a doubled Enter can arrive
            self.console.drop_typed_ahead()

    async def ask(self, question: str, careful: bool = False) -> str:
        """With `careful`, whatever was typed ahead is dropped."""
        if careful:
            await self.drop_typed_ahead()
        self.say(question)
        self.console.prompt()
        return await self.read()

    async def agrees(self, question: str, verb: str) -> bool:
        return (await self.ask(f"{question} Type yes to {verb.lower()}.")).lower() in ("y", "yes")

    async def choose(self, title: str, entries: Mapping[T, str]) -> T | None:
        self.say(title, *(f"  {number}. {label}" for number, label in enumerate(entries.values(), 1)))
        numbered = {str(number): entry for number, entry in enumerate(entries, 1)}
        return numbered.get(await self.ask("Type a number, or just Enter to go back."))
