"""Writing files so that a crash loses nothing."""

import os
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str, *, private: bool = False, durable: bool = True) -> None:
    """Replace a file in one step. Whatever fails, the file is either the old one or the new one."""
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode("utf-8", "replace"))
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(draft, path)  # noqa: PTH105
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    if durable:
        _sync_folder(path.parent)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder; elsewhere this makes a rename durable
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
