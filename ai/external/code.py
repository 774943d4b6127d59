"""The settings of a user's bot: a Python class or a command, and its params."""

import os
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import Toml, convert

USERS_KEYS: dict[str, Any] = {"class": Annotated[str, Meta(max_length=1000)], "command": Any, "params": Any}


@dataclass(frozen=True)
class Code:
    """Where a user's bot comes from: a file and a class, or a command; and its params.

    Only `seating.loaded` fills in `folder` to `defaults`, so what a save describes cannot be run.
    """

    file: str = ""
    class_name: str = ""  # empty for the file's only bot
    command: tuple[str, ...] = ()
    params: Toml = field(default_factory=dict)
    folder: str = ""  # where `file` is looked for, and `command` starts
    source: str = ""  # the text of `file`
    modules: dict[str, str] = field(default_factory=dict)  # checksums of its other files, by path
    defaults: Toml = field(default_factory=dict)  # the class's own params that are numbers
    pickled: bytes = field(default=b"", repr=False)  # a Python program's class; `file` then names its module

    def __str__(self) -> str:
        return shlex.join(self.command) or ":".join(filter(None, (self.file, self.class_name)))

    @property
    def path(self) -> Path:
        return Path(self.folder, os.path.expanduser(self.file))  # noqa: PTH111 (pathlib raises for "~nobody")

    def table(self) -> Toml:
        """Return these settings as the keys of a `[bots.NAME]` table."""
        table: Toml = {"command": list(self.command)} if self.command else {"class": str(self)}
        return table | ({"params": self.params} if self.params else {})


def code_in(table: Toml, inherited: Code | None, where: str) -> Code | None:
    """Return the code that a `[bots.NAME]` table names or extends, or None for a built-in kind of bot."""
    code = _parse_class(table["class"], where) if "class" in table else inherited
    code = _parse_command(table["command"], where) if "command" in table else code
    if code is None:
        return None
    source_key = next((key for key in ("class", "command") if key in table), "extends")
    if "rules" in table:
        raise BadInput(f"{where} runs your own code, which cannot use rules. Let it extend 'tuned' instead.")
    for key in table:
        if key not in ("about", "params", source_key):
            kind = "class" if source_key == "class" or not code.command else "command"
            raise BadInput(f"{where} has a {kind}, so {key!r} does nothing. Remove it.")
    params = table.get("params", {})
    if not isinstance(params, dict):
        raise BadInput(f"{where}.params must be a table, like {{ greed = 0.9 }}.")
    _check_json(params, where, "params")
    return replace(code, params={**code.params, **params})


def _parse_class(text: str, where: str) -> Code:
    file, _, name = text.rpartition(":")
    if not file.strip() or "\0" in file or not name.strip().isidentifier():
        raise BadInput(f'{where}.class must be a file and a class, like "my_bot.py:MyBot".')
    return Code(file.strip(), name.strip())


def _parse_command(words: object, where: str) -> Code:
    if not (isinstance(words, list) and words and words[0]) or not all(
        isinstance(word, str) and "\0" not in word for word in words
    ):
        raise BadInput(f'{where}.command must list a program and its arguments, like ["node", "bot.js"].')
    return Code(command=tuple(words))


def _check_json(value: object, where: str, key: str) -> None:
    """Refuse dates and infinities, since params travel as JSON."""
    if isinstance(value, dict):
        for name, item in value.items():
            _check_json(item, where, f"{key}.{name}")
    elif isinstance(value, list):
        for item in value:
            _check_json(item, where, key)
    elif isinstance(value, int | float):
        convert(value, type(value), f"[{where}]", key)
    elif not isinstance(value, str):
        raise BadInput(f"{where}.{key} is a date or a time. Put it in quotes.")
