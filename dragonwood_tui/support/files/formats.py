"""Opening and changing the TOML files that Dragonwood writes, each of which has a format number."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import tomli_w

from dragonwood_tui.support.errors import BadInput, Problem, cause, trying_to
from dragonwood_tui.support.files.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.files.schema import NewerFormat, Toml, convert
from dragonwood_tui.support.files.writing import replace_file, write_atomically
from dragonwood_tui.support.text import fold, numbered

T = TypeVar("T")
Upgrade = Callable[[Toml, int], Toml]  # turns the tables of a file of this older format into today's

_LOCK_SECONDS = 2

# Each kind of file that we write, by a table that only it has.
FILES = {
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
    path: Path,
    kind: type[T],
    *,
    table: str,
    newest: int,
    upgrade: Upgrade | None = None,
    limit: int = MEGABYTE,
    text: str | None = None,
) -> T:
    """Read one of our files, bring it up to date, and convert it to a `kind`.

    `table` is the table that only this sort of file has, such as "history" for a save, and `newest` is the
    latest format that this release reads. An older file's tables go through `upgrade` before anything has
    checked them, so it should `convert` what it reads. Pass `text` if the file has been read already.
    Raises `NewerFormat` for a file from a later release, and `BadInput` for any other fault.
    """
    data = parse_toml(read_text(path, limit) if text is None else text, path)
    version = _format_of(data, newest, path, table)
    if upgrade and version < newest:
        data = upgrade(data, version)
    return convert(data, kind, path)


def _format_of(data: Toml, newest: int, source: object, table: str) -> int:
    """Return a file's format. Refuses one from a later release, or of another sort than has this `table`."""
    what = FILES[table]
    written = next((value for key, value in data.items() if fold(key) == "format"), None)
    if written is None:
        raise BadInput(f"{source} is not {what}: it {'has no format line' if data else 'is empty'}.")
    if (version := convert(written, int, source, "format")) > newest:
        raise NewerFormat(f"{source} is from a newer Dragonwood (format {version}). Upgrade to open it.")
    found = [FILES[key] for key in map(fold, data) if key in FILES]
    if found and what not in found:
        raise BadInput(f"{source} is {found[0]}, not {what}. Check the name.")
    return version


@dataclass(frozen=True)
class TomlFile(Generic[T]):
    """A small file that holds one `kind`, and that several processes may share.

    `kind` is a struct with a `format`, and with a default for every field: those stand for a missing file.
    `table`, `newest`, `upgrade` and `limit` are as for `load_file`, and the last two for `write_atomically`.
    """

    path: Path
    kind: type[T]
    _: KW_ONLY
    table: str
    newest: int
    upgrade: Upgrade | None = None
    limit: int = MEGABYTE
    header: str = ""  # a comment, to open the file with
    starts_afresh: bool = False  # whether an edit sets a damaged file aside, instead of failing
    private: bool = False
    durable: bool = True

    def load(self) -> T:
        """Return what the file holds now. Raises `BadInput` if it is damaged, and leaves it alone."""
        if not os.path.lexists(self.path):
            return self.kind()
        return load_file(
            self.path, self.kind, table=self.table, newest=self.newest, upgrade=self.upgrade, limit=self.limit
        )

    def read(self) -> T:
        """Return what the file holds now, or the defaults if it cannot be loaded, so that play can go on."""
        with suppress(BadInput):
            return self.load()
        return self.kind()

    @contextmanager
    def edit(self) -> Iterator[T]:
        """Lock the file, load it afresh, and then write whatever the block has changed.

        Raises `Problem` if any of that fails. Then, as when the block raises, the file stays as it was.
        """
        from dragonwood_tui.support.files.locks import Lock  # slow to import

        lock = Lock(self.path.with_name(f".{self.path.name.lstrip('.')}.lock"), _LOCK_SECONDS)
        try:
            self.path.parent.mkdir(mode=0o700 if self.private else 0o777, parents=True, exist_ok=True)
            with lock:
                try:
                    contents = self._load_to_edit()
                    before = self._text(contents)
                    yield contents
                    if (after := self._text(contents)) != before:
                        self._write(after)
                finally:
                    lock.delete()
        except TimeoutError as error:
            raise Problem(f"Another Dragonwood is changing {self.path}. Try again.") from error
        except OSError as error:
            raise Problem(f"Cannot write {self.path}: {cause(error)}.") from error

    def write(self, contents: T) -> None:
        """Replace the file, for a caller that is its only writer. Raises `Problem` if that fails."""
        with trying_to(f"write {self.path}"):
            self._write(self._text(contents))

    def _load_to_edit(self) -> T:
        try:
            return self.load()
        except BadInput as error:
            may_be_sound = isinstance(error, NewerFormat) or isinstance(error.__cause__, OSError)
            if may_be_sound or not self.starts_afresh:
                raise
        names = map(self.path.with_name, numbered(f"{self.path.name}.damaged"))
        replace_file(self.path, next(name for name in names if not os.path.lexists(name)))
        return self.kind()

    def _text(self, contents: T) -> str:
        tables = msgspec.to_builtins(contents, builtin_types=[datetime])
        return self.header + tomli_w.dumps(tables | {"format": self.newest})

    def _write(self, text: str) -> None:
        if len(text.encode("utf-8", "replace")) > self.limit:  # so it could never be loaded again
            raise Problem(f"{self.path} would pass its limit of {self.limit // MEGABYTE} MB.")
        write_atomically(self.path, text, private=self.private, durable=self.durable)
