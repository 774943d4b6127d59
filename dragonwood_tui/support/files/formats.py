"""Opening the TOML files that Dragonwood writes, each of which has a format number."""

from pathlib import Path
from typing import TypeVar

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.files.schema import NewerFormat, Toml, convert
from dragonwood_tui.support.text import fold

T = TypeVar("T")

# Each kind of file that we write, by a table that only it has.
_FILES = {
    "history": "a Dragonwood save",
    "standings": "a standings file",
    "experiment": "the result of an experiment",
    "tallies": "a journal",
    "configured": "a Dragonwood profile",
    "bots": "a file of bots",
    "talk": "the notes of a server's table",
    "leaders": "a leaderboard",
    "positions": "a file of positions to practise",
    "people": "a server's file of people",
    "invitations": "a file of invitations",
}


def load_file(
    path: Path, kind: type[T], *, table: str, newest: int, limit: int = MEGABYTE, text: str | None = None
) -> T:
    """Read one of our files, check its format, and convert it to a `kind`.

    `table` is the table that only this sort of file has, such as "history" for a save, and `newest` is the
    latest format that this release reads. Pass `text` if the file has been read already.
    Raises `NewerFormat` for a file from a later release, and `BadInput` for any other fault.
    """
    data = parse_toml(read_text(path, limit) if text is None else text, path)
    _check_format(data, newest, path, table)
    return convert(data, kind, path)


def _check_format(data: Toml, newest: int, source: object, table: str) -> None:
    """Refuse a file from a later release, or of another sort than the one that has this `table`."""
    what = _FILES[table]
    version = next((value for key, value in data.items() if fold(key) == "format"), None)
    if version is None:
        raise BadInput(f"{source} is not {what}: it {'has no format line' if data else 'is empty'}.")
    if convert(version, int, source, "format") > newest:
        raise NewerFormat(f"{source} is from a newer Dragonwood (format {version}). Upgrade to open it.")
    found = [_FILES[key] for key in map(fold, data) if key in _FILES]
    if found and what not in found:
        raise BadInput(f"{source} is {found[0]}, not {what}. Check the name.")
