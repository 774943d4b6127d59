"""A small file of the player's, beside the saves, which two copies of the game may share."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import tomli_w

from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.reading import parse_toml, read_text
from dragonwood_tui.support.schema import NewerFormat, check_format, convert
from dragonwood_tui.support.writing import write_atomically

T = TypeVar("T", bound=msgspec.Struct)


class SideFile(Generic[T]):
    """It is read afresh for each use. `mark` is the table by which `check_format` knows its kind."""

    def __init__(self, path: Path, kind: type[T], format: int, mark: str) -> None:
        self.path = path
        self.kind = kind
        self.format = format
        self.mark = mark

    def _load(self) -> T:
        if not self.path.exists():
            return self.kind()
        data = parse_toml(read_text(self.path), self.path)
        check_format(data, self.format, self.path, self.mark)
        return convert(data, self.kind, self.path)

    def read(self) -> T:
        with suppress(BadInput, OSError):  # no reason to keep anyone from playing
            return self._load()
        return self.kind()

    def edit(self, change: Callable[[T], None]) -> str:
        """Returns why the change could not be kept, or "". A damaged file is set aside."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with Lock(self.path.with_name(f"{self.path.name}.lock"), timeout=1):
                try:
                    contents = self._load()
                except NewerFormat as error:
                    return str(error)
                except BadInput:
                    self.path.replace(self.path.with_name(f"{self.path.name}.damaged"))
                    contents = self.kind()
                change(contents)
                write_atomically(
                    self.path, tomli_w.dumps(msgspec.to_builtins(contents) | {"format": self.format})
                )
        except OSError as error:
            return cause(error)
        return ""
