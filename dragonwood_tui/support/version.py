"""Which release this is."""

import zlib
from functools import cache
from pathlib import Path

VERSION = "1.2.0"
# Our part of `ai`, since another distribution may be installed in the same folder.
AI_PARTS = "bot coach encoding external factory network players rules specs training"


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
