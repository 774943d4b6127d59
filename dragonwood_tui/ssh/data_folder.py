"""Where a server keeps its files, and its log.

host_key            the server's private SSH key
people.toml         each person's name and keys, and the invitations
leaderboard.toml    the ratings
tables/             a save for each shared table
closed/             the saves of the tables that the host has closed
guests/             a folder of private saves for each person
server.log          the log
"""

import hashlib
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

from dragonwood_tui.config.settings import APP
from dragonwood_tui.ssh import log
from dragonwood_tui.support.files.locks import Lock
from dragonwood_tui.support.files.reading import MEGABYTE
from saves.record import Record
from saves.store import Damaged, Store, load, restore_backup

_OLDER_FILES = 3


def data_folder(given: Path | None) -> Path:
    """Return the absolute path of the folder given with --data-dir, or of the default one."""
    return (given or platformdirs.user_data_path(APP, appauthor=False) / "server").absolute()


def load_table(path: Path) -> Record:
    """Load a shared table's save, from its backup if it is damaged. Raises `BadInput` if neither opens."""
    try:
        return load(path)
    except Damaged:
        log.warning("%s was damaged; the damaged file is %s.", path, restore_backup(path))
        return load(path)


def guest_store(folder: Path, person_id: str) -> Store:
    """Return the store of a person's private saves."""
    return Store(folder / "guests" / hashlib.sha256(person_id.encode()).hexdigest()[:32])


def folder_lock(folder: Path, timeout: float) -> Lock:
    """Return the lock that a server holds while it runs, or a host's command while the server is stopped."""
    return Lock(folder / ".lock", timeout=timeout)


def give_to_owner(folder: Path) -> None:
    """When running as root, give the folder's owner everything of root's in it. Links are left alone.

    After a command under `sudo`, a service that runs as its own user must still be able to use the files.
    """
    if sys.platform != "win32" and os.geteuid() == 0 and (owner := folder.stat()).st_uid != 0:
        for _, folders, files, parent in os.fwalk(folder.resolve()):
            for name in [*folders, *files]:
                with suppress(OSError):
                    found = os.stat(name, dir_fd=parent, follow_symlinks=False)
                    if found.st_uid == 0 and (name in folders or found.st_nlink == 1):
                        os.chown(name, owner.st_uid, owner.st_gid, dir_fd=parent, follow_symlinks=False)


@contextmanager
def logging_to(folder: Path, *, stderr: bool) -> Iterator[None]:
    """Write the log to server.log in a data folder, which the caller has locked, and perhaps to stderr."""
    handlers: list[logging.Handler] = [
        RotatingFileHandler(
            folder / "server.log", maxBytes=MEGABYTE, backupCount=_OLDER_FILES, encoding="utf-8"
        )
    ]
    if stderr:
        handlers.append(logging.StreamHandler(sys.stderr))
    level = log.level
    log.setLevel(logging.INFO)
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        log.addHandler(handler)
    try:
        yield
    finally:
        log.setLevel(level)
        for handler in handlers:
            log.removeHandler(handler)
            handler.close()
