"""Chooses between the compiled modules and their source: all of one, or all of the other."""

import importlib
import os
import sys
import zlib
from collections.abc import Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path


class _SourceFinder:
    """Imports our modules from their .py files, although Python prefers a compiled file beside them."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if path and name.startswith(("dragonwood_tui.engine.", "ai.", "tournaments.")):
            return FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)
        return None


def _why_interpreted() -> str:
    if os.environ.get("DRAGONWOOD_INTERPRETED"):
        return "DRAGONWOOD_INTERPRETED is set"
    root = Path(__file__).parents[2]
    try:
        stamp = importlib.import_module("dragonwood_tui.engine._stamp")
        if not str(stamp.__file__).endswith(".py"):
            fresh = all(
                zlib.crc32((root / name).read_bytes()) == crc for name, crc in stamp.CHECKSUMS.items()
            )
            return "" if fresh else "the source has changed since it was compiled"
    except (ImportError, OSError):
        pass
    return "it was installed without a C compiler"


WHY_INTERPRETED = _why_interpreted()
COMPILED = not WHY_INTERPRETED
if not COMPILED:
    sys.meta_path.insert(0, _SourceFinder())
