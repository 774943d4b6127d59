"""The file that a command writes its result to. Whatever that replaces is set aside in FILE.earlier/."""

import filecmp
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from dragonwood_tui.support.errors import BadInput, cause, trying_to
from dragonwood_tui.support.files.formats import FILES
from dragonwood_tui.support.files.locks import sole_writer
from dragonwood_tui.support.files.reading import MEGABYTE, decode
from dragonwood_tui.support.files.writing import is_stream, replace_file, sync, write_atomically
from dragonwood_tui.support.text import numbered

# The results that may take each other's place, by the table that marks each, with its latest format.
RESULT_FORMATS = {"standings": 4, "experiment": 1}

_CONFIG_TABLES = {"game", "ui", "keys", "tournament", "cards", "bots"}
_SOURCES = {".py", ".ipynb", ".js", ".mjs", ".ts", ".rb", ".lua", ".java", ".c", ".cpp", ".cs", ".go", ".rs"}
_HEADING = re.compile(r"^[ \t]*\[+[ \t]*(\w+)", re.MULTILINE)
_FORMAT = re.compile(r"^[ \t]*format[ \t]*=[ \t]*(\d{1,9})", re.MULTILINE)
_BOTS_KEY = re.compile(r"^[ \t]*(extends|rules|class|command)[ \t]*=", re.MULTILINE)


class CannotWrite(BadInput):
    """A result may not go to this path. Whoever chose it can say how to choose another."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"Cannot write {path}: {reason}.")
        self.path = path


class OutputFile:
    """A result's file, which no other run may write during the `with` block.

    Entering raises `CannotWrite` for a file that must stay: a save, a config, a bot's source, a newer
    format, or one of the `inputs`, which may also be folders. Anything else is copied aside before it is
    replaced, and the copy is dropped at the end if it holds the `same` result as the file then does.
    """

    def __init__(
        self,
        path: Path,
        inputs: Iterable[Path | None] = (),
        same: Callable[[Path], bool] | None = None,
    ) -> None:
        self.path = path
        self.kept_as: Path | None = None
        self.inputs = [each for each in inputs if each]
        self._same = same
        self._own = b""  # what this run last wrote or took over
        self._is_new = not os.path.lexists(path)
        self._lock = ExitStack()

    def __enter__(self) -> Self:
        try:
            if not is_stream(self.path):
                if reason := _why_not(self.path, self.inputs):
                    raise CannotWrite(self.path, reason)
                self._lock.enter_context(sole_writer(self.path))
        except TimeoutError:
            raise CannotWrite(self.path, "another run is writing it") from None
        except OSError as error:
            raise CannotWrite(self.path, cause(error)) from error
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock, suppress(OSError):
            kept = self.kept_as
            if kept and (filecmp.cmp(kept, self.path, shallow=False) or (self._same and self._same(kept))):
                kept.unlink()
                self.kept_as = None
                kept.parent.rmdir()  # unless it holds others

    @property
    def note(self) -> str:
        """The sentence that tells the user what was set aside, or ""."""
        return f"What {self.path} held before is kept as {self.kept_as}." if self.kept_as else ""

    def take_over(self) -> None:
        """Treat what the file holds now as the start of this result, which need not be kept."""
        self._own = self.path.read_bytes()

    def make_way(self) -> None:
        """Set aside what the file holds, for a caller that then writes it in its own way."""
        self.kept_as = set_aside(self.path) or self.kept_as

    def write(self, text: str | bytes) -> None:
        """Replace the file in one step, or raise `Problem` and leave it as it was."""
        data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
        with trying_to(f"write {self.path}"):
            if is_stream(self.path):
                self.path.write_bytes(data)
                return
            if not _holds(self.path, self._own) and (kept := set_aside(self.path)):
                self.kept_as, self._own = kept, kept.read_bytes()  # once is enough, even if the write fails
            write_atomically(self.path, data)
        self._own = data

    def undo(self) -> None:
        """Put back what was there before, for a run that has come to nothing."""
        with suppress(OSError):
            if self.kept_as:
                replace_file(self.kept_as, self.path.resolve())
                folder, self.kept_as = self.kept_as.parent, None
                folder.rmdir()  # unless it holds others
            elif self._is_new:
                self.path.unlink()


def set_aside(path: Path) -> Path | None:
    """Copy a file into FILE.earlier/, named by its date and with its permissions, and return the copy.

    An empty or missing file gives None.
    """
    file = path.resolve() if path.is_symlink() else path
    if not (file.is_file() and (status := file.stat()).st_size):
        return None
    folder = file.with_name(f"{file.name}.earlier")
    folder.mkdir(exist_ok=True)
    date = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(status.st_mtime))
    names = (folder / f"{name}{file.suffix}" for name in numbered(date, "_"))
    copy = next(name for name in names if not os.path.lexists(name))
    try:
        copy.touch(0o600)  # so that a private file is never open to others
        shutil.copyfile(file, copy)
        with copy.open("ab") as written:
            sync(written.fileno())
    except BaseException:
        copy.unlink(missing_ok=True)
        raise
    with suppress(OSError):  # some drives have no permissions
        shutil.copystat(file, copy)
    return copy


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data


def _why_not(path: Path, inputs: list[Path]) -> str:
    """Say why a result may not go to this path, or return "" if it may."""
    real = Path(os.path.realpath(path))
    if real.is_dir():
        return "it is a folder"
    if not real.parent.is_dir():
        return f"there is no folder {path.parent}"
    if not os.access(real.parent, os.W_OK) or (real.exists() and not os.access(real, os.W_OK)):
        return "it is read-only"
    if real.name.lower() == "config.toml":  # even a new one, which every later command would read
        return "that is the name of a config"
    if not real.is_file():
        return ""
    if what := _precious(real):
        return f"it is {what}"
    used = any(each.exists() and place.samefile(each) for each in inputs for place in (real, *real.parents))
    return "it holds settings or a bot's source" if used else ""


def _precious(file: Path) -> str:
    """Say what a file is, if it must never be replaced. It is not parsed, so a damaged one counts too."""
    with file.open("rb") as opened:
        text = decode(opened.read(MEGABYTE)).lower().replace("\r", "\n")
    tables = set(_HEADING.findall(text))
    if written := _FORMAT.search(text):
        results = tables & RESULT_FORMATS.keys()
        if not results and (others := sorted(tables & FILES.keys())):
            return FILES[others[0]]
        newest = max(RESULT_FORMATS[kind] for kind in results or RESULT_FORMATS)
        return f"from a newer Dragonwood (format {written[1]})" if int(written[1]) > newest else ""
    if "history" in tables:
        return FILES["history"]
    if file.suffix.lower() in _SOURCES or file.name.lower() == "bot.toml":
        return "a bot's source"
    if tables & _CONFIG_TABLES:
        return "a config"
    return "a bot's source" if _BOTS_KEY.search(text) else ""
