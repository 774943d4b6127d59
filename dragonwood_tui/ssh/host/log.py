"""The server's log. It never holds talk, codes or cards."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

from dragonwood_tui.support.files.reading import MEGABYTE

log = logging.getLogger("dragonwood")
_OLDER_FILES = 3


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
