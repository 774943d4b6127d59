"""Writing files so that a crash loses nothing."""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)  # seconds between attempts to replace a file that is in use


def write_atomically(path: Path, text: str | bytes, *, private: bool = False, durable: bool = True) -> None:
    """Replace a file's contents in one step, as `replacement` does."""
    with replacement(path, private=private, durable=durable) as file:
        file.write(text if isinstance(text, bytes) else text.encode("utf-8", "replace"))


@contextmanager
def replacement(path: Path, *, private: bool = False, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a file to take another's place. Whatever fails, the path has either the old one or the new one.

    A symbolic link stays a link, and the file that it points to is replaced. Only its owner can read a
    `private` file, and any other keeps its permissions. With `durable`, this waits until the new file would
    survive a power cut.
    """
    path = Path(os.path.realpath(path))
    temporary = path.with_name(f".{path.name[:100]}.{os.getpid()}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if not private and sys.platform != "win32":
                with suppress(OSError):  # there is no old file, or the drive has no permissions
                    os.fchmod(file.fileno(), stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            if durable:
                sync(file.fileno())
        replace_file(temporary, path)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    if durable:
        _sync_folder(path.parent)


def replace_file(source: Path, target: Path) -> None:
    """Move a file, over any at `target`.

    Windows refuses while a virus scanner or a sync tool has either open, so there this tries for a second.
    """
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(source, target)  # noqa: PTH105
        time.sleep(pause)
    return os.replace(source, target)  # noqa: PTH105


def create_numbered(folder: Path, pattern: str, number: int = 1) -> Path:
    """Make an empty file, such as "run-{}.toml", with the first number from this on that nobody has taken."""
    folder.mkdir(parents=True, exist_ok=True)
    while True:
        with suppress(FileExistsError):
            (path := folder / pattern.format(number)).touch(exist_ok=False)
            return path
        number += 1


def relative_path(path: Path, folder: Path) -> str:
    """Write a path as seen from a folder, so that the two can move together."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def is_stream(path: Path) -> bool:
    """Whether a path is a device or a pipe, such as /dev/null, which must be written to and not replaced."""
    return path.is_char_device() or path.is_fifo()


def sync(descriptor: int) -> None:
    """Wait until what was written would survive a power cut."""
    if sys.platform == "darwin":  # where fsync leaves it in the drive's own cache
        import fcntl

        with suppress(OSError):  # some file systems, such as network drives, offer only fsync
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder; elsewhere this makes a rename durable
        folder = os.open(path, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)
