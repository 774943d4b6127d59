"""Opening the TOML files that Dragonwood writes, each of which has a format number."""

from pathlib import Path
from typing import TypeVar

from dragonwood_tui.support.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.schema import check_format, convert

T = TypeVar("T")


def load_file(
    path: Path, kind: type[T], *, table: str, newest: int, limit: int = MEGABYTE, text: str | None = None
) -> T:
    """Read one of our files, check its format, and convert it to a `kind`.

    `table` is the table that only this sort of file has, such as "history" for a save, and `newest` is the
    latest format that this release reads. Pass `text` if the file has been read already.
    Raises `NewerFormat` for a file from a later release, and `BadInput` for any other fault.
    """
    data = parse_toml(read_text(path, limit) if text is None else text, path)
    check_format(data, newest, path, table)
    return convert(data, kind, path)
