"""A small file of the player's, beside the saves, which two copies of the game may share."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import tomli_w

from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.locks import Lock
from dragonwood_tui.support.files.schema import NewerFormat
from dragonwood_tui.support.files.writing import write_atomically

T = TypeVar("T", bound=msgspec.Struct)


class SideFile(Generic[T]):
    """A TOML file that holds one `kind`, and is read afresh for each use.

    `newest` and `table` are as for `load_file`.
    """

    def __init__(self, path: Path, kind: type[T], *, newest: int, table: str) -> None:
        self.path = path
        self.kind = kind
        self.newest = newest
        self.table = table

    def load(self) -> T:
        """Return the file's data, or the defaults if there is no file. Raises `BadInput` if it is damaged."""
        if not self.path.exists():
            return self.kind()
        return load_file(self.path, self.kind, table=self.table, newest=self.newest)

    def read(self) -> T:
        """Return the file's data, or the defaults if it cannot be read, so that play can go on."""
        with suppress(BadInput, OSError):
            return self.load()
        return self.kind()

    def edit(self, change: Callable[[T], None]) -> str:
        """Read, change and write the file under a lock. Returns why that failed, or "".

        A damaged file is set aside, and one from a later release is left alone.
        """
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with Lock(self.path.with_name(f"{self.path.name}.lock"), timeout=1):
                try:
                    data = self.load()
                except NewerFormat as error:
                    return str(error)
                except BadInput:
                    self.path.replace(self.path.with_name(f"{self.path.name}.damaged"))
                    data = self.kind()
                change(data)
                write_atomically(
                    self.path, tomli_w.dumps(msgspec.to_builtins(data) | {"format": self.newest})
                )
        except OSError as error:
            return cause(error)
        return ""
