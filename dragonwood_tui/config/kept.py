"""Bots that the program keeps for the user, in a file of their own, so that it never rewrites a config."""

from pathlib import Path

import tomli_w
from msgspec import Struct

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.text import fold, quoted

FORMAT = 2
_MAX_SIZE = 4 * MEGABYTE
_HEADING = "# Written by Dragonwood. A bot of the same name in your config wins over one here.\n"


class _File(Struct):
    format: int
    bots: Toml = {}


def read_kept(path: Path) -> dict[str, BotSpec]:
    """Read the file of kept bots."""
    tables = load_file(path, _File, table="bots", newest=FORMAT, limit=_MAX_SIZE).bots
    try:
        names = set(map(fold, tables))
        kept = {name: spec for name, spec in specs.resolve(tables).items() if fold(name) in names}
        for spec in kept.values():
            _check_weights(spec)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return kept


def change_kept(path: Path, name: str, spec: BotSpec | None) -> None:
    """Store a bot under this name, replacing any other of that name. With None, remove it."""
    from dragonwood_tui.support.files.locks import Lock

    if spec:
        _check_weights(spec)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with Lock(path.with_name(f".{path.name}.lock"), timeout=10):
            kept = read_kept(path) if path.exists() else {}
            tables: Toml = {own: bot.table() for own, bot in kept.items() if fold(own) != fold(name)}
            tables |= {name: spec.table()} if spec else {}
            specs.resolve(tables)  # what could not be read back is never written
            write_atomically(path, _HEADING + tomli_w.dumps({"format": FORMAT, "bots": tables}))
    except OSError as error:
        raise Problem(f"Cannot write {path}: {cause(error)}.") from error


def _check_weights(spec: BotSpec) -> None:
    """Refuse a user's own class or command, since only bots of weights and rules are kept."""
    if spec.code:
        raise BadInput(f"{quoted(spec.name)} has a class or a command, so it belongs in your config.")
