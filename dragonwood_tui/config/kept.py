"""Bots that the program keeps for the user, in a file of their own, so that it never rewrites a config."""

from pathlib import Path

from msgspec import Struct

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.formats import TomlFile
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.text import fold, quoted

FORMAT = 3
_HEADER = "# Written by Dragonwood. A bot of the same name in your config wins over one here.\n"


class _Contents(Struct):
    format: int = FORMAT
    bots: Toml = {}


def _file(path: Path) -> TomlFile[_Contents]:
    return TomlFile(path, _Contents, table="bots", newest=FORMAT, limit=4 * MEGABYTE, header=_HEADER)


def read_kept(path: Path) -> dict[str, BotSpec]:
    """Read the file of kept bots, if there is one."""
    return _resolved(_file(path).load().bots, path)


def change_kept(path: Path, name: str, spec: BotSpec | None, *, known: BotSpec | None = None) -> None:
    """Store a bot under this name. With None, remove it.

    `known` is the bot that the caller takes to have the name now. If the file holds another, which a second
    copy of the program has kept since, this raises `BadInput` and changes nothing.
    """
    if spec:
        _check_weights(spec)
    with _file(path).edit() as file:
        tables = {own: bot.table() for own, bot in _resolved(file.bots, path).items()}
        expected = [bot.table() for bot in (known, spec) if bot]
        if any(fold(own) == fold(name) and table not in expected for own, table in tables.items()):
            raise BadInput(f"Another Dragonwood has just kept a different bot as {quoted(name)}.")
        file.bots = {own: table for own, table in tables.items() if fold(own) != fold(name)}
        file.bots |= {name: spec.table()} if spec else {}
        specs.resolve(file.bots, stored=True)  # what could not be read back is never written


def _resolved(tables: Toml, path: Path) -> dict[str, BotSpec]:
    try:
        kept = {name: specs.from_table(name, table) for name, table in tables.items()}
        for spec in kept.values():
            _check_weights(spec)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return kept


def _check_weights(spec: BotSpec) -> None:
    """Refuse a user's own class or command, since only bots of weights and rules are kept."""
    if spec.code:
        raise BadInput(f"{quoted(spec.name)} has a class or a command, so it belongs in your config.")
