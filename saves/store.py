"""The folder of saves: names, locks and backups."""

import os
import re
import sys
import time
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from secrets import token_hex

import filelock
import platformdirs

from dragonwood_tui.config.settings import APP, expand
from dragonwood_tui.support.errors import BadInput, Problem, cause, trying_to
from dragonwood_tui.support.files.locks import Lock
from dragonwood_tui.support.files.reading import read_text
from dragonwood_tui.support.files.schema import MAX_NAME, NewerFormat
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.text import fold, numbered, printable, quoted, shell_words, suggest
from saves.format import Listing, dumps, loads, peek
from saves.record import Record

_FORBIDDEN = re.compile(r'[/\\:*?"<>|]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # not files on Windows
_MAX_BYTES = 200  # of a name in UTF-8, which leaves room for the endings within a file system's 255
_MAX_STEM = 45  # characters of up to four bytes each, which leaves room for a number
_BACKUP = ".toml.bak"
TAKE_OVER_SECONDS = 3.0  # that an older copy has to let go of a save, before we go on without its lock


def _as_typed(path: Path) -> str:
    """Return what a command line calls a save: its name, or its path if it is not in the player's folder."""
    return printable(shell_words(path.stem if path.parent == Store.default().folder else str(path)))


class NameTaken(BadInput):
    """A new save's name belongs to another."""


class Damaged(BadInput):
    """A save that does not open, though its backup does."""

    def __init__(self, reason: str, turn: int, path: Path) -> None:
        trouble = f"{reason} It has been kept, and" if path.exists() else f"{path.name} is missing, but"
        self.offer = f"{trouble} its backup from turn {turn + 1} is sound."
        super().__init__(f"{self.offer} To use it: dragonwood saves restore {_as_typed(path)}")


class AlreadyOpen(Problem):
    """A save that another copy of the game has locked."""

    def __init__(self, path: Path) -> None:
        trouble = f"{quoted(path.stem)} is already open in another Dragonwood, or was when a machine crashed."
        self.offer = f"{trouble} Take it over? The other one then leaves the game, and no move is lost."
        command = f"dragonwood resume --take-over {_as_typed(path)}"
        super().__init__(f"{trouble} Quit that one, or move the game here with: {command}")


def _backup(path: Path) -> Path:
    return path.with_name(path.name + ".bak")


def _is_ours(path: Path) -> bool:
    """Whether this is a notebook, the cache of analyses, or looks like a save, sound or not."""
    is_save = ".toml" in path.name and path.is_file() and "\n[history]" in _text_of(path).lower()
    return is_save or bool(re.fullmatch(r"\.(analysis|notebook.*)", path.name))


def _text_of(path: Path) -> str:
    """Return a file's text, or "" if it cannot be read."""
    with suppress(BadInput):
        return read_text(path)
    return ""


def _checked_name(typed: str) -> str:
    """Return a save's name as it was meant. Raises `BadInput` if it would not suit every system."""
    name = typed.strip().removesuffix(".toml")
    if (
        not 0 < len(name) <= MAX_NAME
        or len(name.encode("utf-8", "replace")) > _MAX_BYTES
        or printable(name) != name
        or name.startswith(".")
        or _FORBIDDEN.search(name)
        or _DEVICES.fullmatch(name)
    ):
        raise BadInput(
            f"{quoted(name)} cannot name a save. Use 1 to {MAX_NAME} characters, "
            'with no leading dot and none of / \\ : * ? " < > |'
        )
    return name


def load(path: Path) -> Record:
    """Open a save. Raises `Damaged` if only its backup opens, and `BadInput` for any other fault."""
    try:
        return loads(read_text(path), path)
    except NewerFormat:
        raise
    except BadInput as error:
        try:
            turn = loads(read_text(_backup(path)), path).game.turns
        except BadInput:
            raise error from None
        raise Damaged(str(error), turn, path) from None


class SaveFile(AbstractContextManager["SaveFile"]):
    """A save that is locked for writing. The system releases the lock however the process ends.

    With `take_over`, it writes a new claim beside the save. Whoever had it sees that, and writes no more.
    Each claim has a lock file of its own, since Windows cannot break a lock that a stalled program holds.
    """

    def __init__(self, path: Path, *, take_over: bool = False) -> None:
        self.path = path
        self._real = Path(os.path.realpath(path))  # so that a link and its target share one lock
        self._claim_path = self._real.with_name(f".{self._real.name}.claim")
        self._claim = token_hex(8) if take_over else _text_of(self._claim_path)
        self.lock = self._lock_for(self._claim)
        self._locked = False
        if take_over:
            self._take_over()
        with suppress(OSError):  # if the lock cannot be written, nor can the save, and `write` says so
            self._acquire_lock()
        self._last_text = _text_of(path)

    def _lock_for(self, claim: str) -> Lock:
        mark = f".{zlib.crc32(claim.encode()):08x}" if claim else ""  # the claim's file may hold any text
        return Lock(self._real.with_name(f".{self._real.name}{mark}.lock"))

    def _take_over(self) -> None:
        """Claim the save, and give its last holder a moment to finish writing."""
        older = self._lock_for(_text_of(self._claim_path))
        try:
            self.lock.acquire()
            write_atomically(self._claim_path, self._claim)
        except OSError as error:
            self.close()
            raise Problem(f"Cannot take over {quoted(self.path.stem)}: {cause(error)}.") from error
        with suppress(OSError):  # which includes the timeout
            older.acquire(TAKE_OVER_SECONDS)
        older.release()
        older.delete()

    def taken_over(self) -> bool:
        """Whether another copy of the game has claimed the save since we opened it."""
        return _text_of(self._claim_path) not in ("", self._claim)

    def replaced(self) -> bool:
        """Whether something else, such as a sync tool, has written the file since we read or wrote it."""
        return _text_of(self.path) not in ("", self._last_text)

    def _acquire_lock(self) -> None:
        """Lock the save, and clear away any temporary files. Raises `Problem` if it is open elsewhere."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self.lock.acquire()
        except filelock.Timeout:
            raise AlreadyOpen(self.path) from None
        self._locked = True
        for temporary in self.path.parent.glob(".*.tmp"):  # left by a kill in the middle of a write
            if re.fullmatch(rf"\.{re.escape(self.path.name)}(\.bak)?\.\d+\.tmp", temporary.name):
                temporary.unlink(missing_ok=True)

    def write(self, record: Record, *, keep_time: bool = False) -> None:
        """Write the save and its backup. If that raises `OSError`, the old save is left as it was.

        With `keep_time`, the game does not count as having been played just now.
        """
        if not (self._locked and self.path.parent.is_dir()):
            self.close()
            self._acquire_lock()
        if not keep_time:
            record.saved = round(time.time(), 3)
        text = dumps(record)
        write_atomically(self.path, text, private=True)
        self._last_text = text
        with suppress(OSError):
            write_atomically(_backup(self.path), text, private=True, durable=False)

    def close(self) -> None:
        """Release the lock."""
        self.lock.release()
        self._locked = False

    def erase(self) -> None:
        """Delete the save, its backup and its lock file.

        A claim stays, so that a suspended copy that has lost the save still learns of it when it wakes.
        """
        self.path.unlink(missing_ok=True)
        self.lock.delete()
        with suppress(OSError):
            _backup(self.path).unlink()

    def __exit__(self, *_: object) -> None:
        self.close()


def restore_backup(path: Path) -> Path | None:
    """Replace a damaged or missing save with its backup, and return where any damaged file now is."""
    with SaveFile(path) as file:
        try:
            load(path)
        except Damaged:
            record = load(_backup(path))
        else:
            raise BadInput(f"{quoted(path.stem)} is sound, so there is nothing to restore.")
        kept = next(p for n in count(1) if not (p := path.with_name(f"{path.name}.damaged{n}")).exists())
        if damaged := path.exists():
            write_atomically(kept, path.read_bytes(), private=True)
        file.write(record)
    return kept if damaged else None


class Store:
    """A folder of saves."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listed: dict[str, tuple[tuple[int, ...], Listing]] = {}  # by name, with the file's state then

    @classmethod
    def default(cls) -> "Store":
        """Return the player's own folder: `DRAGONWOOD_SAVES`, or the system's place for such data."""
        chosen = os.environ.get("DRAGONWOOD_SAVES")
        return cls(expand(chosen) if chosen else platformdirs.user_data_path(APP, appauthor=False) / "saves")

    def names(self, ending: str = ".toml") -> list[str]:
        """Return the names of the files with this ending, sorted and without it. Hidden ones are left out."""
        files = []
        with trying_to(f"read the saves in {self.folder}"), suppress(FileNotFoundError, NotADirectoryError):
            files = os.listdir(self.folder)  # noqa: PTH208
        return sorted(
            name.removesuffix(ending) for name in files if name.endswith(ending) and not name.startswith(".")
        )

    def names_in_use(self) -> list[str]:
        """Return the names of the saves, and of any backups whose saves are gone, sorted."""
        return sorted({*self.names(), *self.names(_BACKUP)})

    def entries(self) -> list[Listing]:
        """List every save, the latest first. A file is read again only if it has changed."""
        self._listed = {name: self._listing(name) for name in self.names()}
        return sorted((entry for _, entry in self._listed.values()), key=lambda entry: -entry.saved)

    def _listing(self, name: str) -> tuple[tuple[int, ...], Listing]:
        """Return a file's state and its entry. A damaged one is listed with its problem."""
        known, state, saved = self._listed.get(name), tuple[int, ...](), 0.0
        path = known[1].path if known else self.folder / f"{name}.toml"
        try:
            found = path.stat()
            state, saved = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns), found.st_mtime
            if known and known[0] == state:
                return known
            entry = peek(read_text(path), path)
        except (BadInput, OSError) as error:
            return state, Listing(path, saved, None, problem=printable(str(error)))
        return state, entry if entry.saved else replace(entry, saved=saved)

    def finished(self, since: float = 0.0) -> list[Listing]:
        """List the games that were saved as finished after a time, the latest first."""
        with suppress(Problem):
            return [entry for entry in self.entries() if entry.finished and entry.saved > since]
        return []

    def latest(self) -> Listing | None:
        """Return the game to continue. A damaged save with a backup counts, so that its owner hears of it."""
        for entry in self.entries():
            if entry.playable or (entry.problem and _backup(entry.path).exists()):
                return entry
        return None

    def copies_of(self, record: Record) -> dict[Path, Record]:
        """Open the saves that have this game's id. Those that were played on from it have that too."""
        copies = {}
        for entry in self.entries():
            if entry.id == record.id:
                with suppress(BadInput):
                    copies[entry.path] = load(entry.path)
        return copies

    def make_private(self) -> None:
        """Close the saves, and our other files that show hands, to the machine's other users.

        The folder itself is left as it is, since the player may have chosen one that holds other things.
        """
        if sys.platform == "win32":  # where a user's folders are closed to others already
            return
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                with suppress(OSError):
                    mode = entry.stat(follow_symlinks=False).st_mode
                    if mode & 0o077 and not entry.is_symlink() and _is_ours(path := Path(entry.path)):
                        path.chmod(mode & 0o700)

    def find(self, name: str) -> Path:
        """Return the path of the save with this name, in any letter case. It is always inside the folder.

        A missing save is found if its backup is left, so that opening it can offer that.
        """
        names = self.names_in_use()
        for wanted in (name, name.removesuffix(".toml")):
            matches = [wanted] if wanted in names else [each for each in names if fold(each) == fold(wanted)]
            if matches[1:]:
                raise BadInput(
                    f"{quoted(name)} could be {' or '.join(map(quoted, matches))}. Type one exactly."
                )
            if matches:
                return self.folder / f"{matches[0]}.toml"
        advice = suggest(name, names) if names else f"There are none in {self.folder}."
        raise BadInput(f"There is no save {quoted(name)}. {advice}")

    def locate(self, name_or_path: str) -> Path:
        """Return the path of a save given by its name, or else of any file given by its path."""
        try:
            return self.find(name_or_path)
        except BadInput:
            if os.path.lexists(expand(name_or_path)) or "/" in name_or_path or os.sep in name_or_path:
                return Path(os.path.realpath(expand(name_or_path)))
            raise

    def free_name(self, stem: str, others: Iterable[str] = ()) -> str:
        """Return a name that is made from `stem`, and is neither a save's nor one of these `others`."""
        stem = _FORBIDDEN.sub("-", printable(stem)).strip(". ")[:_MAX_STEM]
        stem = stem if stem and not _DEVICES.fullmatch(stem) else "game"
        taken = set(map(fold, [*self.names_in_use(), *others]))
        return next(name for name in numbered(stem) if fold(name) not in taken)

    def create_like(self, stem: str) -> SaveFile:
        """Lock a file for a new save, under a free name that is made from `stem`."""
        tried: list[str] = []
        while True:
            tried.append(self.free_name(stem, tried))
            with suppress(NameTaken):  # another copy has dealt a game under this name, and not yet saved it
                return self.create(tried[-1])

    def create(self, name: str) -> SaveFile:
        """Lock a file for a new save. It never replaces another save, or the backup that is left of one."""
        name = _checked_name(name)
        with suppress(AlreadyOpen):
            file = SaveFile(self.folder / f"{name}.toml")
            if fold(name) not in map(fold, self.names_in_use()):
                return file
            file.close()
            if fold(name) not in map(fold, self.names()):
                raise NameTaken(
                    f"The backup of a save called {quoted(name)} is all that is left of it. "
                    "Resume it to restore it, delete it, or pick another name."
                )
        raise NameTaken(
            f"A save called {quoted(name)} already exists. Resume it, delete it, or pick another name."
        )

    def add(self, record: Record, name: str) -> str:
        """Write a game as a new save, and return its name."""
        with self.create(name) as file, trying_to(f"write {file.path}"):
            file.write(record)
        return file.path.stem

    def rename(self, path: Path, name: str) -> Path:
        """Rename a save and its backup, unless it is open elsewhere, and return its new path.

        It never replaces another save, or the backup that is all that is left of one.
        """
        name = _checked_name(name)
        new = self.folder / f"{name}.toml"
        if str(new) == str(path):  # on Windows, paths that differ only in letter case are equal
            return path
        if fold(name) == fold(path.stem) and name not in self.names_in_use():
            # Some systems ignore a change of letter case alone, so go by way of another name.
            path = self.rename(path, self.free_name(name))
        with SaveFile(path) as old, self.create(name):
            with trying_to(f"rename {path}"):
                path.rename(new)
            with suppress(OSError):
                _backup(path).rename(_backup(new))
                old.erase()  # only its lock file is left
        return new

    def delete(self, path: Path) -> None:
        """Delete a save, unless it is open elsewhere."""
        with SaveFile(path) as file, trying_to(f"delete {path}"):
            file.erase()
