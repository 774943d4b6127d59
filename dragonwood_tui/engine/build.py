"""Chooses between the compiled modules and their source: all of one, or all of the other."""

import importlib
import os
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path

_STAMP = "dragonwood_tui.engine._stamp"  # written by setup.py


class _SourceFinder:
    """Imports our modules from their .py files, although Python prefers a compiled file beside them."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Find one of our modules as source. Returns None for any other module."""
        if path and name.startswith(("dragonwood_tui.engine.", "ai.", "tournaments.")):
            specs = (FileFinder(folder, (SourceFileLoader, [".py"])).find_spec(name) for folder in path)
            return next((spec for spec in specs if spec and spec.loader), None)
        return None


def _why_interpreted() -> str:
    """Return the reason why the compiled modules cannot be used, or "" if they can."""
    if os.environ.get("DRAGONWOOD_INTERPRETED"):
        return "DRAGONWOOD_INTERPRETED is set"
    try:
        stamp = importlib.import_module(_STAMP)
    except ImportError as error:
        if error.name == _STAMP and isinstance(error, ModuleNotFoundError):
            return "it runs from source that was never installed"
        return f"its compiled modules do not load ({error}). Install it again"
    if str(stamp.__file__).endswith(".py"):
        return (
            getattr(stamp, "WHY_NOT_COMPILED", "") or "it was not compiled for this Python. Install it again"
        )
    root = Path(__file__).parents[2]
    with suppress(OSError):
        if all(zlib.crc32((root / name).read_bytes()) == crc for name, crc in stamp.CHECKSUMS.items()):
            return ""
    return "the source has changed since it was compiled"


WHY_INTERPRETED = _why_interpreted()
COMPILED = not WHY_INTERPRETED
if not COMPILED:
    sys.meta_path.insert(0, _SourceFinder())
