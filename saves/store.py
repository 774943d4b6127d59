"""The folder of saves: names, locks and backups."""

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from dragonwood_tui.config.settings import APP, expand
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.reading import read_text
from dragonwood_tui.support.schema import MAX_NAME, NewerFormat
from dragonwood_tui.support.text import fold, printable, quoted, suggest
from dragonwood_tui.support.writing import write_atomically
from saves.format import Summary, dumps, loads, peek
from saves.record import Record

_FORBIDDEN = re.compile(r'[/\\:*?"<>|]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # not files on Windows
_MAX_BYTES = 200
_BACKUP = ".toml.bak"


class Taken(BadInput):
    """A new save's name belongs to another."""


class Damaged(BadInput):
    """A save that does not open, though its backup does."""

    def __init__(self, reason: str, turn: int, path: Path) -> None:
        self.offer = f"{reason} It has been kept, and" if path.exists() else f"{path.name} is missing, but"
        self.offer += f" its backup from turn {turn + 1} is sound."
        name = path.stem if path.parent == Store.default().folder else path
        super().__init__(f"{self.offer} To use it: dragonwood saves restore {quoted(name)}")


@dataclass(frozen=True)
class Listing:
    """A save in a list. It has either a summary or a problem."""

    path: Path
    saved: float
    summary: Summary | None
    problem: str = ""

    @property
    def label(self) -> str:
        return printable(self.path.stem)

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.saved))

    @property
    def has_backup(self) -> bool:
        return _backup(self.path).exists()

    def describe(self) -> str:
        if self.summary is None:
            return f"cannot be opened: {self.problem.replace(f'{self.path.parent}{os.sep}', '')}"
        summary = self.summary
        scores = ", ".join(
            f"{name} {score}" for name, score in zip(summary.players, summary.scores, strict=False)
        )
        return printable(f"{'finished' if summary.finished else f'turn {summary.turn + 1}':8}  {scores}")

    def facts(self) -> dict[str, Any]:
        shown = ("turn", "finished", "players", "scores")
        known = self.summary and {name: getattr(self.summary, name) for name in shown}
        return {"name": self.path.stem, "saved": self.when, **(known or {"error": self.problem})}


def _backup(path: Path) -> Path:
    return path.with_name(path.name + ".bak")


def load(path: Path) -> Record:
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


class SaveFile:
    """The right to write one save. The system drops the lock when its process ends, however it ends."""

    def __init__(self, path: Path) -> None:
        self.path = path
        real = Path(os.path.realpath(path))  # so that a link and its target share one lock
        self._lock_path = real.with_name(f".{real.name}.lock")
        self.lock = Lock(self._lock_path)
        self.claimed = False
        with suppress(OSError):  # a folder that takes no lock takes no save, and `write` will say so
            self._claim()
        self.known = self._text()

    def _text(self) -> str:
        with suppress(BadInput):
            return read_text(self.path)
        return ""

    def replaced(self) -> bool:
        """Whether something else, such as a sync tool, has written the file since we read or wrote it."""
        return self._text() not in ("", self.known)

    def sibling(self) -> "SaveFile":
        """A new save beside this one."""
        store = Store(self.path.parent)
        return store.create(store.free_name(self.path.stem))

    def _claim(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.lock.acquire()
        except filelock.Timeout:
            raise Problem(
                f"{quoted(self.path.stem)} is already open in another Dragonwood. Quit that one first."
            ) from None
        self.claimed = True
        for draft in self.path.parent.glob(".*.tmp"):  # left by a kill in the middle of a write
            if re.fullmatch(rf"\.{re.escape(self.path.name)}(\.bak)?\.\d+\.tmp", draft.name):
                draft.unlink(missing_ok=True)

    def write(self, record: Record) -> None:
        """Raises OSError and leaves the old save as it was, if the new one cannot be written."""
        if not (self.claimed and self.path.parent.is_dir()):
            self.close()
            self._claim()
        record.saved = round(time.time(), 3)
        text = dumps(record)
        write_atomically(self.path, text)
        self.known = text
        with suppress(OSError):
            write_atomically(_backup(self.path), text, durable=False)

    def close(self) -> None:
        self.lock.release()
        self.claimed = False

    def erase(self) -> None:
        self.path.unlink(missing_ok=True)
        for path in (_backup(self.path), self._lock_path):
            with suppress(OSError):
                path.unlink()

    def __enter__(self) -> "SaveFile":
        return self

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
            kept.write_bytes(path.read_bytes())
        file.write(record)
    return kept if damaged else None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def default(cls) -> "Store":
        chosen = os.environ.get("DRAGONWOOD_SAVES")
        return cls(expand(chosen) if chosen else platformdirs.user_data_path(APP, appauthor=False) / "saves")

    def names(self, ending: str = ".toml") -> list[str]:
        try:
            files = os.listdir(self.folder)  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise Problem(f"Cannot read the saves in {self.folder}: {cause(error)}.") from error
        return sorted(
            name.removesuffix(ending) for name in files if name.endswith(ending) and not name.startswith(".")
        )

    def entries(self) -> list[Listing]:
        """Every save, the latest first. One that is damaged does not stop the rest."""
        entries = []
        for name in self.names():
            path, saved = self.folder / f"{name}.toml", 0.0
            try:
                saved = path.stat().st_mtime
                summary = peek(read_text(path), path)
                entries.append(
                    Listing(path, summary.saved or saved, summary)
                )  # format 1 has no time of its own
            except (BadInput, OSError) as error:
                entries.append(Listing(path, saved, None, printable(str(error))))
        return sorted(entries, key=lambda entry: -entry.saved)

    def finished_since(self, moment: float, *, limit: int) -> list[Record]:
        """Return the latest `limit` games that were saved as finished after a time, the oldest first.

        Saves that cannot be opened are skipped, and so are those of format 1, which hold no time.
        """
        found = []
        with suppress(Problem):
            for path in (self.folder / f"{name}.toml" for name in self.names()):
                with suppress(BadInput, OSError):
                    if path.stat().st_mtime >= moment:  # so that most files need not be read
                        summary = peek(read_text(path), path)
                        if summary.finished and summary.saved > moment:
                            found.append((summary.saved, path))
        records = []
        for _, path in sorted(found)[-limit:]:
            with suppress(BadInput):
                records.append(load(path))
        return records

    def find(self, name: str) -> Path:
        """The save of this name, in any letter case. It is always inside the folder.

        One that is missing is found if its backup is left, so that opening it can offer that.
        """
        names = self.names()
        names += [each for each in self.names(_BACKUP) if fold(each) not in map(fold, names)]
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
        """A save by its name, or else any file by its path."""
        try:
            return self.find(name_or_path)
        except BadInput:
            if os.path.lexists(expand(name_or_path)) or "/" in name_or_path or os.sep in name_or_path:
                return Path(os.path.realpath(expand(name_or_path)))
            raise

    def free_name(self, stem: str = "") -> str:
        """A name that is not taken, made from `stem`, or from today's date."""
        stem = _FORBIDDEN.sub("-", printable(stem)).strip(". ")[: _MAX_BYTES // 4 - 5]
        stem = stem if stem and not _DEVICES.fullmatch(stem) else time.strftime("game-%Y-%m-%d")
        taken = {fold(name) for name in self.names() + self.names(_BACKUP)}
        return next(name for n in count(1) if fold(name := stem if n == 1 else f"{stem}-{n}") not in taken)

    def create(self, name: str | None = None) -> SaveFile:
        """A file for a new save, which never takes the place of another."""
        if name is None:
            for attempt in count(1):  # another copy may be taking the same name just now
                with suppress(Taken):
                    return self.create(self.free_name() + ("" if attempt == 1 else f"-{attempt}"))
        assert name is not None
        name = name.strip().removesuffix(".toml")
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
        taken = Taken(
            f"A save called {quoted(name)} already exists. Resume it, delete it, or pick another name."
        )
        try:
            file = SaveFile(self.folder / f"{name}.toml")
        except Problem:
            raise taken from None
        if fold(name) in map(fold, self.names()):
            file.close()
            raise taken
        return file

    def add(self, record: Record, name: str) -> str:
        with self.create(name) as file:
            try:
                file.write(record)
            except OSError as error:
                raise Problem(f"Cannot write {file.path}: {cause(error)}.") from error
        return file.path.stem

    def delete(self, path: Path) -> None:
        with SaveFile(path) as file:
            try:
                file.erase()
            except OSError as error:
                raise Problem(f"Cannot delete {path}: {cause(error)}.") from error
