"""Which release and build this is, and whether it is being compiled, as it is after a first `scripts/play`.

That script imports this before any library is installed.
"""

import sys
import zlib
from functools import cache
from pathlib import Path

VERSION = "1.3.0"
# Our part of `ai`, since another distribution may be installed in the same folder.
AI_PARTS = "bot coach encoding external factory network players rules specs training"
LOCK_FILE = Path(__file__).parents[2] / ".venv" / "compile.lock"  # scripts/checkout.py holds it meanwhile
WAITING = "Waiting a minute or two for the engine to be compiled."


@cache
def build_id() -> str:
    """Return the version, with a checksum of everything that decides a game, so an edited copy differs."""
    root = Path(__file__).parents[2]
    checksum = 0
    for part in ("dragonwood_tui/engine", "tournaments", *(f"ai/{name}" for name in AI_PARTS.split())):
        for path in sorted([*root.glob(f"{part}.py"), *root.glob(f"{part}/**/[a-z]*")], key=Path.as_posix):
            if path.suffix in (".py", ".toml", ".json", ".npz"):
                checksum = zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n"), checksum)
    return f"{VERSION}+{checksum:08x}"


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
