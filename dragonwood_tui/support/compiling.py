"""Whether this checkout is being compiled in the background, as it is after a first `scripts/play`."""

import sys
from pathlib import Path

LOCK_FILE = Path(__file__).parents[2] / ".venv" / "compile.lock"  # scripts/checkout.py holds it meanwhile
WAITING = "Waiting a minute or two for the engine to be compiled."


def is_compiling() -> bool:
    """Whether a compile is under way. Only the processes that start after it use what it makes."""
    if sys.platform != "win32":
        import fcntl  # not `locks.Lock`, since the holder starts before any library is installed

        try:
            with LOCK_FILE.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False
